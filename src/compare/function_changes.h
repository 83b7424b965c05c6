/*
 * Which of the collector's functions account for a change. These are differences and not ratios,
 * so that the changes of the functions add up to that of their part. A run is one sample.
 */
#pragma once

#include "compare/comparison.h"

struct function_change {
	size_t benchmark, side;
	enum collector_part part;
	const char *name; /* The results'; NULL for all the functions of the part together. */
	size_t rounds;
	/* Self time, in milliseconds for each collection. */
	struct estimate baseline, candidate, change;
	double p_adjusted; /* For all the function changes of the results. */
	enum verdict verdict;
};

/* With one side, the rows have side 0 and only a candidate. */
struct function_changes {
	/* By benchmark, side and part. In each part all functions, then the largest change. */
	ARRAY(struct function_change) rows;
	bool sampled; /* Some run was, although there may be no row. */
	bool names_differ; /* Only some sides name inlined functions, so none is compared. */
};

struct function_changes function_changes_of(const struct results *results);
void function_changes_deinit(struct function_changes *changes);
