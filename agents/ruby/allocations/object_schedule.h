/*
 * Chooses which objects to sample, by their position in the order of allocation.
 *
 * Ruby's hook on new objects is too slow to leave on, and only a job can put it in. Without it we
 * learn the position only at a *tick*: a pause, or one of every so many calls of malloc. So the
 * positions are cut into *strides*, and all samples of a stride lie in one short *window*, at a
 * random place in it. The hook goes in when the next sample is nearer than ticks have lately been
 * apart. Every object thus has the same chance within its stride, wherever the ticks fall.
 *
 * All of this is hook-safe.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct object_schedule {
	int64_t next; /* The position to sample. */
	int64_t weight; /* The objects that this sample stands for. */
	int64_t left; /* The samples of this window, with that one. */
	int64_t cell, cell_length; /* A window has one sample in each cell. */
	int64_t stride_end;
	int64_t last_tick, tick_gap; /* The longest recent distance between ticks. */
	int64_t mean_depth;
	uint64_t random;
};

/* Positions count from 0 at this call. */
void object_schedule_start(struct object_schedule *schedule, uint64_t seed);
void object_schedule_tick(struct object_schedule *schedule, int64_t position);
bool object_schedule_needs_hook(const struct object_schedule *schedule, int64_t position);

/* Goes on to the next sample. `depth` is that of the stack just walked: deep ones cost more. */
void object_schedule_advance(struct object_schedule *schedule, int64_t depth);

/*
 * For when the position has passed `next` without the hook. A window that is a little late begins
 * now. Those of strides that are long over are given up: it returns the objects they stood for.
 */
int64_t object_schedule_catch_up(struct object_schedule *schedule, int64_t position);
