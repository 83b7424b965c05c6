/* A whole `bench`: round after round of every benchmark, saved as it goes. */
#pragma once

#include "bench/round.h"

struct bench_run_progress {
	const char *benchmark;
	int64_t round; /* From 1. */
	double share_done;
	int64_t left_ns; /* UNMEASURED at first. */
};

struct bench_run_options {
	struct round_plan plan;
	const struct benchmark *benchmarks;
	size_t benchmark_count;
	int64_t rounds, budget_ns; /* Either may be 0, for no limit of that kind. */
	struct turn_options turns;
	bool without_gc;
	bool native; /* Also sample the collector's functions. */
	bool counts_malloc;
	const char *results_path;
	void (*on_progress)(const struct bench_run_progress *progress);
	void (*on_warning)(const char *text);
};

/*
 * A benchmark that fails is left in results->failures, and is not an error. On Ctrl-C it returns
 * what is complete, and sets *interrupted_by.
 */
[[nodiscard]] struct error *bench_run(const struct bench_run_options *options,
				      struct results *results, int *interrupted_by);
