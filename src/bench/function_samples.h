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

/* Call it once, after the last event. */
void function_samples_finish(struct function_samples *samples, struct measured_scope scope,
			     struct function_times *times);
