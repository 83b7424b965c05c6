/* Exact percentiles of more values than memory holds. */
#pragma once

#include "base/spill.h"

struct population {
	const struct spill_file *file;
	ARRAY(const struct spill_list *) lists;
	int64_t count, max; /* Of the values in the lists. */
};

/*
 * Nearest-rank percentiles: each the smallest value that at least the given number of millionths of
 * the population do not exceed. UNMEASURED if there are no values, or they cannot be read back.
 */
void percentiles_exact(const struct population *population, const int64_t *millionths, size_t count,
		       int64_t *values);
