/*
 * Gathers one run's samples of the collector's functions. As with marking and sweeping, a sample
 * counts if its collection began in a measured iteration.
 */
#pragma once

#include "bench/iteration_gc.h"

struct function_samples;

struct function_samples *function_samples_create(void);
void function_samples_destroy(struct function_samples *samples);

struct sink function_samples_sink(struct function_samples *samples);

/* The events that count: of one process, or with a pid of 0 of all and at any time. */
struct function_scope {
	int64_t pid;
	const struct iteration_span *spans; /* Of the measured iterations. */
	size_t span_count;
};

/* Call it once, after the last event. */
void function_samples_finish(struct function_samples *samples, struct function_scope scope,
			     struct function_times *times);
