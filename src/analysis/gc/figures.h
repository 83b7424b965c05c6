/* What is known of the garbage collection of one process, or of several together. */
#pragma once

#include "analysis/gc/gc_sum.h"
#include "analysis/gc/ractor_figures.h"
#include "analysis/gc/safepoint_figures.h"
#include "analysis/gc/utilisation.h"
#include "analysis/gc/work.h"
#include "analysis/memory/trend.h"
#include "model/model.h"

#define LONGEST_PAUSE_COUNT 10
#define MOST_SETTINGS 100
/* Under 10 us, under 100 us, and so on to 1 s and over. */
#define HISTOGRAM_BUCKETS 7

/* Of the lengths of pauses. */
struct percentiles {
	int64_t p50_ns, p90_ns, p99_ns;
};

struct span_figures {
	int64_t count, total_ns, max_ns;
};

/* All the time that the program could not run: pauses, the wait for them, other safepoints. */
struct stopped_figures {
	int64_t total_ns, max_ns;
	int64_t within_ns; /* The part of the total inside the elapsed time. */
};

struct cause_figures {
	enum gc_kind kind;
	char *cause; /* NULL if unknown. */
	int64_t collections, paused_ns;
};

struct long_pause {
	struct pause pause;
	int64_t pid, epoch_ns;
	int64_t number; /* The runtime's number for its collection. */
	char *cause, *name;
};

struct figures {
	struct process process; /* In a total: what all have in common, and sums. */
	int64_t elapsed_ns; /* In a total: the sum. */
	int64_t least_elapsed_ns; /* The same; if the end is unknown, up to the last pause. */
	int64_t paused_within_ns; /* Pause time inside the elapsed time. */
	struct gc_sum all, kinds[GC_KIND_COUNT];
	struct gc_sum global, compacting; /* Subsets of the major collections. */
	struct gc_work work[GC_KIND_COUNT];
	struct ractor_table ractors; /* Empty in a total. */
	struct percentiles percentiles, kind_percentiles[GC_KIND_COUNT];
	struct span_figures concurrent, stalls;
	int64_t latest_phase_ns; /* The pieces so far of the latest concurrent phase. */
	struct stopped_figures stopped;
	struct safepoint_figures safepoints;
	int64_t histogram[HISTOGRAM_BUCKETS];
	int64_t rounded_to_zero; /* Pauses that a log rounded to 0. They are in no bucket. */
	double utilisation[UTILISATION_MOST_WINDOWS]; /* In a total: the worst. */
	bool out_of_order; /* The times of pauses go back, so there is no utilisation. */
	bool mostly_rounded; /* Most pauses were logged as 0, so there is none either. */
	ARRAY(struct cause_figures) causes; /* Costliest first, once finished. */
	ARRAY(struct long_pause) longest; /* Longest first. */
	int64_t compactions, under_way, unfinished;

	int64_t allocated_objects;
	double objects_per_second;
	int64_t first_heap_slots, last_heap_slots, peak_heap_bytes, last_live_slots;
	int64_t first_used_bytes, last_used_bytes; /* After the first and the last collection. */
	struct memory_history memory; /* Empty in a total. */
	struct memory_trend trend; /* Of that history, once finished. */
	struct strings settings; /* As they were given. In a total, those of any process. */
};

void figures_init(struct figures *figures);
void figures_deinit(struct figures *figures);

void figures_add_pause(struct figures *figures, const struct pause *pause);
void figures_add_collection(struct figures *figures, const struct collection *collection);

void figures_add_span(struct figures *figures, const struct span *span);
/*
 * Replaces our sums with the runtime's own totals. `totals` is indexed by kind; an entry whose
 * process is 0 was not given.
 */
void figures_prefer_totals(struct figures *figures, const struct totals *totals);

/* Counts collections under their kind and cause. The name may be NULL, and is copied. */
void figures_add_cause(struct figures *figures, enum gc_kind kind, const char *name,
		       int64_t collections, int64_t paused_ns);
void figures_add_setting(struct figures *figures, const char *setting);
/* Lists a copy of the pause if it is one of the longest. */
void figures_offer_long_pause(struct figures *figures, struct long_pause entry);
void span_figures_add(struct span_figures *total, struct span_figures part);

/* Adds a finished process to a total. Percentiles are left to the caller. */
void figures_merge(struct figures *total, const struct figures *part, bool first);
/* Puts causes and safepoint operations in order of cost. */
void figures_rank(struct figures *figures);
/* If some collections could not be seen, a count of 0 may be wrong: make it unknown. */
void figures_withhold_hidden(struct figures *figures);

/* GC's share of the elapsed time, from 0 to 1. NAN if unknown, or if each Ractor has its own. */
double figures_share(const struct figures *figures);
double figures_stopped_share(const struct figures *figures);
/* Whether the stopped time is far above the pause time. If so, a report begins with it. */
bool figures_stops_dominate(const struct figures *figures);
/* The program's own share of its CPU or wall time, as GHC defines it; NAN if unknown. */
double account_productivity(const struct account *account, bool on_wall);
/* Some collections or pauses are missing, so totals are lower bounds. */
bool figures_are_incomplete(const struct figures *figures);
