/*
 * A benchmark's measured iterations are a window on a longer-lived process. Collections come at the
 * same points in every process, so more rounds do not average out which of them happen to fall
 * inside the window. This estimates how much of a difference that alone could explain.
 */
#pragma once

#include "compare/metrics.h"

/* With fewer collections of a kind in a window, their rate is unknown. */
#define WINDOW_FEWEST_COLLECTIONS 3

/* A side's means over its processes. What was not measured is NAN. */
struct window {
	double iterations;
	double collections, minors, majors; /* In the whole window. */
	double value; /* The metric. */
	double gc_part; /* Of that value. */
	double minor_cost, major_cost; /* What one collection adds to one iteration's value. */
};

/* Has no iterations if the side has no run, or was measured as a whole process. */
struct window window_of(const struct results *results, const struct metric *metric,
			enum clock_kind clock, size_t benchmark, size_t side);

/*
 * The most that the position of the windows alone could change the logarithm of the metric's ratio.
 * INFINITY if there are too few collections for the metric to mean anything.
 */
double window_bias(const struct metric *metric, const struct window *a, const struct window *b);
