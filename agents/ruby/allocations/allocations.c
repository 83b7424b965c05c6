#include "ruby/allocations/allocations.h"

#include "ruby/allocations/malloc_sampler.h"
#include "ruby/allocations/object_sampler.h"
#include "ruby/gc/gc_counters.h"

/* Ruby frees some objects' memory in a job after the sweep, so the next pause asks once more. */
#define LISTS_OF_SURVIVORS 2

static struct {
	_Atomic bool on;
	uint32_t major_count;
	int64_t major_number; /* GC.count in the latest major collection. */
	int lists_due;
} allocations;

void allocations_start(void)
{
	struct wire_gc_event state;

	gc_counters_read_state(&state);
	allocations.major_count = state.major_count;
	allocations.lists_due = 0;
	malloc_sampler_start();
	object_sampler_start();
	allocations.on = true;
}

void allocations_stop(void)
{
	allocations.on = false;
	malloc_sampler_stop();
	object_sampler_stop();
}

void allocations_begin_job(void)
{
	malloc_sampler_begin_job();
	object_sampler_begin_job();
}

void allocations_end_job(void)
{
	object_sampler_end_job();
	malloc_sampler_end_job();
}

void allocations_on_pause_end(void)
{
	struct wire_gc_event state;

	if (!allocations.on)
		return;
	object_sampler_tick();
	gc_counters_read_state(&state);
	if (state.major_count != allocations.major_count) {
		allocations.major_count = state.major_count;
		allocations.major_number = state.gc_count;
		allocations.lists_due = LISTS_OF_SURVIVORS;
		malloc_sampler_on_major();
	}
	if (allocations.lists_due &&
	    (state.phase == WIRE_PHASE_NONE || state.gc_count != allocations.major_number)) {
		allocations.lists_due--;
		malloc_sampler_request_survivors();
	}
}

void allocations_abandon(void)
{
	allocations.on = false;
	malloc_sampler_abandon();
	object_sampler_abandon();
}
