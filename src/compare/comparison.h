/* Each side against the baseline, metric by metric. Verdicts are corrected for multiple tests. */
#pragma once

#include "compare/metrics.h"
#include "compare/statistics.h"

#define COMPARISON_LEVEL 0.05
#define COMPARISON_MOST_ROUNDS 1000
/* The benchmark of a row that is the geometric mean over all of them. */
#define ALL_BENCHMARKS SIZE_MAX

enum verdict { VERDICT_NONE, VERDICT_INCONCLUSIVE, VERDICT_BETTER, VERDICT_WORSE };

struct comparison_options {
	enum clock_kind clock;
	metric_set chosen_metrics; /* 0 for all that were measured. */
};

struct comparison_row {
	size_t benchmark, side;
	const struct metric *metric;
	struct estimate baseline, candidate; /* Each side's mean over the rounds that count. */
	size_t rounds, rounds_left_out;
	bool paired;
	struct ratio ratio; /* Baseline / candidate. */
	double p_adjusted;
	enum verdict verdict;
	double window_bias; /* See window_bias.h. */
	bool too_few_collections; /* That bias could explain the ratio, so there is no verdict. */
	bool repeated_exactly; /* The sides differ, and every round gave the same ratio. */
	/*
	 * If inconclusive: the largest change in the interval, and the rounds that would show the
	 * change seen, or 1% if that is more. Otherwise NAN and UNMEASURED.
	 */
	double could_hide;
	int64_t rounds_needed;
};

/* With one side, its rows have side 0 and only a candidate. The results must outlive it. */
struct comparison {
	const struct results *results;
	struct comparison_options options;
	ARRAY(struct comparison_row) rows; /* By benchmark, then side, then metric. */
	size_t test_count;
	struct strings warnings;
};

void comparison_init(struct comparison *comparison, const struct results *results,
		     struct comparison_options options);
void comparison_deinit(struct comparison *comparison);

/* The 95% interval excludes 1, but after Holm's correction the difference is not significant. */
bool comparison_row_seems_to_disagree(const struct comparison_row *row);

/* Better or worse. */
bool verdict_is_significant(enum verdict verdict);

/* NULL where no test is possible. */
const char *verdict_name(enum verdict verdict);

/* A side's heap at the end of a benchmark, averaged over its rounds. Returns the pool count. */
#define COMPARISON_MOST_POOLS 16
size_t comparison_pools(const struct results *results, size_t benchmark, size_t side,
			struct size_pool *pools);
