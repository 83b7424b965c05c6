/* Gathers one process's samples of allocations, and charges them to source lines. */
#pragma once

#include "bench/iteration_gc.h"

struct allocation_samples;

struct allocation_samples *allocation_samples_create(void);
void allocation_samples_destroy(struct allocation_samples *samples);

struct sink allocation_samples_sink(struct allocation_samples *samples);

/* Call it once, after the last event. If samples were lost, `lines` stays unsampled. */
void allocation_samples_finish(struct allocation_samples *samples, struct measured_scope scope,
			       struct allocation_lines *lines);
