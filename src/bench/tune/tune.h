/* A whole `tune`: the baseline, a search among a few candidates, and a proof of the best. */
#pragma once

#include "bench/bench_run.h"
#include "bench/side_shared.h"
#include "compare/tuning.h"

/* In the order of TUNE_GOAL_NAMES. */
enum tune_goal { GOAL_PAUSE, GOAL_TIME, GOAL_P99 };
#define TUNE_GOAL_NAMES "pause|time|p99"

#define TUNE_FEWEST_ROUNDS 3

struct tune_progress {
	const char *step;
	int64_t step_number;
	int64_t spent_ns, budget_ns;
};

struct tune_options {
	const struct side *side;
	const struct benchmark *benchmark;
	enum tune_goal goal;
	double most_memory_growth;
	int64_t budget_ns;
	int64_t most_rounds; /* Of the proof. */
	int64_t warmup, iterations, clock; /* Each is UNMEASURED to have it chosen. */
	struct turn_options turns;
	void (*on_progress)(const struct tune_progress *progress);
	void (*on_warning)(const char *text);
};

/*
 * Fails only if the baseline cannot be measured. On Ctrl-C it returns what it has, and sets
 * *interrupted_by. *tuning starts zeroed and then points into itself, so it must not be moved; call
 * tuning_deinit whatever the result.
 */
[[nodiscard]] struct error *tune(const struct tune_options *options, struct tuning *tuning,
				 int *interrupted_by);
