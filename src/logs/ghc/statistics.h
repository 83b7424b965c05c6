/* Gathers the lines of GHC's statistics into runs, for `report` and `ghc-stats` alike. */
#pragma once

#include "logs/ghc/closing.h"

struct ghc_generation {
	struct ghc_figures closing; /* The GHC_GENERATION_ fields. */
	int64_t rows, live_bytes_sum, max_live_bytes, longest_row_ns;
};

struct ghc_run {
	bool has_heading, has_closing;
	int64_t rows, row_resolution_ns, last_row_end_ns, oldest_in_rows;
	struct ghc_figures closing;
	int64_t oldest_in_closing;
	bool generations_ended; /* Some other figure came after theirs. */
	struct ghc_generation generations[GHC_MOST_GENERATIONS];
};

struct ghc_listener {
	/* Optional. */
	void (*row)(void *self, const struct ghc_run *run, const struct ghc_row *row);
	void (*run_ended)(void *self, const struct ghc_run *run);
	void *self;
};

/* Starts zeroed, but for the listener. */
struct ghc_statistics {
	struct ghc_listener listener;
	bool in_run;
	struct ghc_run run;
};

/* As in struct log_format. */
bool ghc_statistics_find_record(struct line line, struct log_record *record);
bool ghc_statistics_recognise(struct line line);

enum ghc_line { GHC_LINE_TAKEN, GHC_LINE_NOT_UNDERSTOOD, GHC_LINE_OTHER };

enum ghc_line ghc_statistics_take(struct ghc_statistics *statistics, struct line line);
void ghc_statistics_end_run(struct ghc_statistics *statistics);

void ghc_run_clear(struct ghc_run *run);

/* Whether the closing figures cover every generation; in a cut file they may not. */
bool ghc_run_lists_generations(const struct ghc_run *run);

/* If they do not, this guesses: the oldest in the rows so far, and at least GHC's default. */
int64_t ghc_run_oldest_generation(const struct ghc_run *run);

/* Of all generations, by the closing figures. */
int64_t ghc_run_collections(const struct ghc_run *run);

struct ghc_residency {
	int64_t mean_bytes, max_bytes, samples;
};

struct ghc_residency ghc_run_closing_residency(const struct ghc_run *run);
/* From the rows of the oldest generation; unmeasured if there is none. */
struct ghc_residency ghc_run_row_residency(const struct ghc_run *run);
