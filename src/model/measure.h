/* Quantities are int64_t, never negative, with the unit in their name. Unknown is never 0. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "wire/clock.h"

#define UNMEASURED INT64_C(-1)

/* The largest value that a reader lets in, so that adding two quantities cannot overflow. */
#define MEASURE_MAX (INT64_MAX / 2)

static inline bool measured(int64_t value)
{
	return value >= 0;
}

/* For a value from a file or an agent: UNMEASURED if it is out of range. */
static inline int64_t measure_checked(int64_t value)
{
	return value >= 0 && value <= MEASURE_MAX ? value : UNMEASURED;
}

static inline int64_t measure_min(int64_t a, int64_t b)
{
	return a < b ? a : b;
}

static inline int64_t measure_max(int64_t a, int64_t b)
{
	return a > b ? a : b;
}

/* As qsort and bsearch want it: negative if a is less than b. */
static inline int measure_compare(int64_t a, int64_t b)
{
	return (a > b) - (a < b);
}

/* A total is the sum of the parts that were measured, and unknown if none was. */
static inline void measure_add(int64_t *total, int64_t part)
{
	if (measured(part))
		*total = measured(*total) ? measure_min(*total + part, MEASURE_MAX) : part;
}

static inline int64_t measure_difference(int64_t later, int64_t earlier)
{
	return measured(earlier) && later >= earlier ? later - earlier : UNMEASURED;
}

/* How long something took, on the wall and on its thread's CPU clock. */
struct cost {
	int64_t wall_ns, cpu_ns;
};

#define COST_UNMEASURED ((struct cost){ UNMEASURED, UNMEASURED })

static inline void cost_add(struct cost *total, struct cost part)
{
	measure_add(&total->wall_ns, part.wall_ns);
	measure_add(&total->cpu_ns, part.cpu_ns);
}
