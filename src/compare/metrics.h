/* What is compared. Each metric gives one number for a run, and lower is better. */
#pragma once

#include "compare/results.h"

enum metric_basis { PER_ITERATION, PER_MINOR, PER_MAJOR, PER_COLLECTION, PER_PROCESS };

struct metric {
	const char *name, *label, *unit;
	enum metric_basis basis;
	enum iteration_field field;
	bool follows_clock;
	/*
	 * Shown unasked only where finer metrics are unknown: mark and sweep, or with a basis of
	 * PER_COLLECTION, the cost of each kind of collection.
	 */
	bool stand_in;
};

#define METRIC_COUNT 30
extern const struct metric metrics[METRIC_COUNT];

/* A set of metrics: the bitwise or of their metric_bit. */
typedef uint64_t metric_set;

metric_set metric_bit(const struct metric *metric);

/* NULL if there is none of that name. */
const struct metric *metric_named(const char *name);

/* It counts the objects behind a time, or divides by them. */
bool metric_is_of_work(const struct metric *metric);

/* NAN if the run has no sample, or could not measure it. */
double metric_value(const struct metric *metric, const struct run *run, enum clock_kind clock);

/* The run could have measured it, although it may have no sample. */
bool metric_is_measurable(const struct metric *metric, const struct run *run,
			  enum clock_kind clock);

/* The mean of a field over some iterations; NAN if there are none, or one lacks it. */
double run_mean(const struct run *run, size_t field, size_t first, size_t end);
/* The sum of a field over the iterations after warm-up; NAN if one lacks it. */
double run_measured_sum(const struct run *run, size_t field);
/* The mean of a field over the collections of a kind after warm-up; NAN if none has it. */
double run_collection_mean(const struct run *run, enum gc_kind kind, size_t field);
