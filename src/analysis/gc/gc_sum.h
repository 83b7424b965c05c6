/*
 * Totals of pauses and collections. Reports, live figures, metrics and benchmarks all add up here.
 *
 * A sum starts as gc_sum_unmeasured(), and a field then stays unknown until an event measures it.
 * Or it starts zeroed, for a counter that is 0 until something happens.
 */
#pragma once

#include "model/model.h"

struct gc_sum {
	int64_t collections, pauses;
	struct cost paused, mark, sweep; /* Summed over pauses. */
	int64_t counted_mark_ns, counted_sweep_ns; /* Summed over collections, for means. */
	int64_t max_ns, max_cpu_ns; /* Of one pause. */
	int64_t resolution_ns; /* Measured if `paused` is the runtime's own, rounded, total. */
};

struct gc_sum gc_sum_unmeasured(void);

/* What an event did not measure adds nothing. */
void gc_sum_add_pause(struct gc_sum *sum, const struct pause *pause);
void gc_sum_add_collection(struct gc_sum *sum, const struct collection *collection);

/* With its pauses, for a sum that takes no pause events. It has no longest pause. */
void gc_sum_add_whole_collection(struct gc_sum *sum, const struct collection *collection);

/* Sets to 0 each unmeasured field that a process with these capabilities would have reported. */
void gc_sum_settle_zeroes(struct gc_sum *sum, int64_t capabilities);

/* A total that lacks one part would mislead, so what is unknown in either becomes unknown. */
void gc_sum_merge(struct gc_sum *total, const struct gc_sum *part);

/* The same rule, for one quantity and for one cost. */
void measure_merge(int64_t *total, int64_t part);
void cost_merge(struct cost *total, struct cost part);
