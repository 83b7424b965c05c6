/*
 * One round of one benchmark: a fresh process for each side. In lockstep they take turns in random
 * order, start-up and exit included, so that all meet the same noise.
 */
#pragma once

#include "bench/side_process.h"

struct round_plan {
	const struct side *sides;
	size_t side_count;
	bool serial;
	bool allocations; /* The first rounds also sample them, in processes that are not timed. */
};

/*
 * Returns true after adding a run for every side. Otherwise it adds an entry to results->failures,
 * unless it was interrupted.
 */
bool round_measure(struct side_shared *shared, const struct round_plan *plan,
		   const struct benchmark *benchmark, uint64_t *random, struct results *results);
