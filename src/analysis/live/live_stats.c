#include "analysis/live/live_stats.h"

#include <math.h>
#include <stdlib.h>

static struct pulse_process *find(struct pulse *pulse, int64_t id)
{
	ARRAY_FOR_EACH(process, pulse->running)
		if (process->id == id)
			return process;

	struct pulse_process *process = ARRAY_PUSH(pulse->running);
	*process = (struct pulse_process){ .id = id, .heap_bytes = UNMEASURED };
	return process;
}

static void take_collection(struct pulse *pulse, const struct collection *collection)
{
	struct pulse_process *process = find(pulse, collection->process);

	if (collection->id != process->last_collection && collection->extent != EXTENT_UNDER_WAY)
		pulse->collections++;
	process->last_collection = collection->id;
	if (measured(collection->heap_bytes))
		process->heap_bytes = collection->heap_bytes;
}

static void take_event(void *self, struct event event)
{
	struct pulse *pulse = self;

	if (event.type == EVENT_PROCESS) {
		struct pulse_process *process = find(pulse, event.process->id);

		process->hides_collections = event.process->sight & HIDES_COLLECTIONS;
		if (event.process->ending) {
			*process = pulse->running.items[--pulse->running.count];
			pulse->ended++;
		}
	} else if (event.type == EVENT_PAUSE) {
		measure_add(&pulse->paused_ns, event.pause->paused.wall_ns);
		pulse->longest_ns = measure_max(pulse->longest_ns, event.pause->paused.wall_ns);
	} else if (event.type == EVENT_COLLECTION || event.type == EVENT_COLLECTION_SO_FAR) {
		take_collection(pulse, event.collection);
	}
}

struct sink pulse_sink(struct pulse *pulse)
{
	return (struct sink){ .accept = take_event, .self = pulse };
}

struct beat pulse_take_beat(struct pulse *pulse, int64_t now_ns)
{
	struct beat beat = { .processes = pulse->running.count + pulse->ended,
			     .collections = pulse->collections,
			     .longest_ns = pulse->longest_ns,
			     .heap_bytes = UNMEASURED };
	double span_ns = (double)(now_ns - pulse->since_ns) * (double)beat.processes;

	beat.share = span_ns > 0 ? fmin(1, (double)pulse->paused_ns / span_ns) : NAN;
	ARRAY_FOR_EACH(process, pulse->running) {
		measure_add(&beat.heap_bytes, process->heap_bytes);
		if (process->hides_collections) {
			beat.share = NAN;
			beat.collections = beat.collections ?: UNMEASURED;
			beat.longest_ns = beat.longest_ns ?: UNMEASURED;
		}
	}
	pulse->since_ns = now_ns;
	pulse->collections = pulse->paused_ns = pulse->longest_ns = 0;
	pulse->ended = 0;
	return beat;
}

void pulse_deinit(struct pulse *pulse)
{
	free(pulse->running.items);
}
