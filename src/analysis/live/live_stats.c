#include "analysis/live/live_stats.h"

#include <math.h>
#include <stdlib.h>

static struct live_stats_process *find(struct live_stats *stats, int64_t id)
{
	ARRAY_FOR_EACH(process, stats->running)
		if (process->id == id)
			return process;

	struct live_stats_process *process = ARRAY_PUSH(stats->running);
	*process = (struct live_stats_process){ .id = id,
						.heap_bytes = UNMEASURED,
						.memory = gauge_values_unmeasured() };
	return process;
}

/* Returns true if the collection was sent before. */
static bool take_from_open(struct live_stats_process *process, int64_t id)
{
	ARRAY_FOR_EACH(open, process->open) {
		if (*open == id) {
			*open = process->open.items[--process->open.count];
			return true;
		}
	}
	return false;
}

static void take_collection(struct live_stats *stats, const struct collection *collection,
			    bool is_open)
{
	struct live_stats_process *process = find(stats, collection->process);

	if (!take_from_open(process, collection->id) && collection->extent != EXTENT_UNDER_WAY)
		gc_sum_add_collection(&stats->sum, collection);
	if (is_open)
		*ARRAY_PUSH(process->open) = collection->id;
	if (measured(collection->heap_bytes) && collection_is_of_main_heap(collection))
		process->heap_bytes = collection->heap_bytes;
}

static void take_process(struct live_stats *stats, const struct process *process)
{
	struct live_stats_process *entry = find(stats, process->id);

	entry->hides_collections = process->capabilities & HIDES_COLLECTIONS;
	entry->has_local_heaps = process->capabilities & HAS_LOCAL_HEAPS;
	if (process->ending) {
		free(entry->open.items);
		*entry = stats->running.items[--stats->running.count];
		stats->ended++;
	}
}

static void take_event(void *self, struct event event)
{
	struct live_stats *stats = self;

	switch (event.type) {
	case EVENT_PROCESS:
		take_process(stats, event.process);
		break;
	case EVENT_PAUSE:
		gc_sum_add_pause(&stats->sum, event.pause);
		break;
	case EVENT_COLLECTION:
	case EVENT_COLLECTION_SO_FAR:
		take_collection(stats, event.collection, event.type == EVENT_COLLECTION_SO_FAR);
		break;
	case EVENT_COUNTER:
		gauge_values_update(&find(stats, event.counter->process)->memory, event);
		break;
	case EVENT_SPAN:
	case EVENT_REQUEST:
	case EVENT_TOTALS:
	case EVENT_FRAME:
	case EVENT_STACK:
	case EVENT_SAMPLE:
	case EVENT_SOURCE_TEXT:
	case EVENT_NOTE:
		break;
	}
}

struct sink live_stats_sink(struct live_stats *stats)
{
	return (struct sink){ .accept = take_event, .self = stats };
}

struct live_interval live_stats_take(struct live_stats *stats, int64_t now_ns)
{
	struct live_interval interval = { .processes = stats->running.count + stats->ended,
					  .collections = stats->sum.collections,
					  .longest_ns = stats->sum.max_ns,
					  .heap_bytes = UNMEASURED,
					  .memory = gauge_values_unmeasured() };
	double span_ns = (double)(now_ns - stats->since_ns) * (double)interval.processes;

	interval.share = span_ns > 0 ? fmin(1, (double)stats->sum.paused.wall_ns / span_ns) : NAN;
	ARRAY_FOR_EACH(process, stats->running) {
		measure_add(&interval.heap_bytes, process->heap_bytes);
		gauge_values_add(&interval.memory, &process->memory);
		if (process->has_local_heaps)
			interval.share = NAN;
		if (process->hides_collections) {
			interval.share = NAN;
			interval.collections = interval.collections ?: UNMEASURED;
			interval.longest_ns = interval.longest_ns ?: UNMEASURED;
		}
	}
	stats->since_ns = now_ns;
	stats->sum = (struct gc_sum){ 0 };
	stats->ended = 0;
	return interval;
}

void live_stats_deinit(struct live_stats *stats)
{
	ARRAY_FOR_EACH(process, stats->running)
		free(process->open.items);
	free(stats->running.items);
}
