/* --fail-if-worse: a metric fails if its whole confidence interval is worse than a limit. */
#pragma once

#include "compare/comparison.h"

struct gate {
	metric_set metrics; /* Those that have a limit. */
	double allowed_percent[METRIC_COUNT];
};

struct gate_failure {
	const struct metric *metric;
	double allowed_percent;
	const struct comparison_row *row; /* NULL if the metric could not be checked at all. */
};

typedef void gate_failure_handler(const struct comparison *comparison, struct gate_failure failure);

/* Returns whether every metric passed. One that cannot be checked fails. */
bool gate_check(const struct gate *gate, const struct results *results, enum clock_kind clock,
		gate_failure_handler *on_failure);
