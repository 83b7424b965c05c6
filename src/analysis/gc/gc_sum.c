#include "analysis/gc/gc_sum.h"

#include <string.h>

struct gc_sum gc_sum_unmeasured(void)
{
	struct gc_sum sum;

	/* Every field is an int64_t, and UNMEASURED has every bit set. */
	memset(&sum, 0xff, sizeof(sum));
	return sum;
}

void gc_sum_add_pause(struct gc_sum *sum, const struct pause *pause)
{
	measure_add(&sum->pauses, 1);
	cost_add(&sum->paused, pause->paused);
	cost_add(&sum->mark, pause->mark);
	cost_add(&sum->sweep, pause->sweep);
	sum->max_ns = measure_max(sum->max_ns, pause->paused.wall_ns);
	sum->max_cpu_ns = measure_max(sum->max_cpu_ns, pause->paused.cpu_ns);
}

void gc_sum_add_collection(struct gc_sum *sum, const struct collection *collection)
{
	measure_add(&sum->collections, 1);
	measure_add(&sum->counted_mark_ns, collection->mark.wall_ns);
	measure_add(&sum->counted_sweep_ns, collection->sweep.wall_ns);
}

void gc_sum_add_whole_collection(struct gc_sum *sum, const struct collection *collection)
{
	gc_sum_add_collection(sum, collection);
	measure_add(&sum->pauses, collection->pause_count);
	cost_add(&sum->paused, collection->paused);
	cost_add(&sum->mark, collection->mark);
	cost_add(&sum->sweep, collection->sweep);
}

static void zero_if(int64_t capabilities, int64_t needed, int64_t *value)
{
	if ((capabilities & needed) == needed)
		measure_add(value, 0);
}

void gc_sum_settle_zeroes(struct gc_sum *sum, int64_t capabilities)
{
	zero_if(capabilities, SEES_COLLECTIONS, &sum->collections);
	zero_if(capabilities, SEES_PAUSES, &sum->pauses);
	zero_if(capabilities, SEES_PAUSES, &sum->paused.wall_ns);
	zero_if(capabilities, SEES_PAUSES | SEES_CPU, &sum->paused.cpu_ns);
	zero_if(capabilities, SEES_PHASES, &sum->mark.wall_ns);
	zero_if(capabilities, SEES_PHASES, &sum->sweep.wall_ns);
	zero_if(capabilities, SEES_PHASES, &sum->counted_mark_ns);
	zero_if(capabilities, SEES_PHASES, &sum->counted_sweep_ns);
	zero_if(capabilities, SEES_PHASES | SEES_CPU, &sum->mark.cpu_ns);
	zero_if(capabilities, SEES_PHASES | SEES_CPU, &sum->sweep.cpu_ns);
}

void measure_merge(int64_t *total, int64_t part)
{
	if (!measured(part))
		*total = UNMEASURED;
	else if (measured(*total))
		measure_add(total, part);
}

void cost_merge(struct cost *total, struct cost part)
{
	measure_merge(&total->wall_ns, part.wall_ns);
	measure_merge(&total->cpu_ns, part.cpu_ns);
}

void gc_sum_merge(struct gc_sum *total, const struct gc_sum *part)
{
	measure_merge(&total->collections, part->collections);
	measure_merge(&total->pauses, part->pauses);
	cost_merge(&total->paused, part->paused);
	cost_merge(&total->mark, part->mark);
	cost_merge(&total->sweep, part->sweep);
	measure_merge(&total->counted_mark_ns, part->counted_mark_ns);
	measure_merge(&total->counted_sweep_ns, part->counted_sweep_ns);
	/* A part without pauses has no longest one, and must not make the total's unknown. */
	total->max_ns = measure_max(total->max_ns, part->max_ns);
	total->max_cpu_ns = measure_max(total->max_cpu_ns, part->max_cpu_ns);
	measure_add(&total->resolution_ns, part->resolution_ns);
}
