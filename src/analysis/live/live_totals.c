#include "analysis/live/live_totals.h"

#include <stdlib.h>
#include <string.h>

#include "model/counter_names.h"

#define MOST_NOTES 10

const int64_t live_bounds_ns[LIVE_BUCKETS] = {
	10000,     25000,      50000,      100000,     250000,      500000,    1000000,
	2500000,   5000000,    10000000,   25000000,   50000000,    100000000, 250000000,
	500000000, 1000000000, 2500000000, 5000000000, 10000000000,
};

/* A counter must never go back, although a later account may explain an earlier gap. */
static void raise_to(int64_t *total, int64_t *own, int64_t latest)
{
	*total += measure_max(0, latest - *own);
	*own = measure_max(*own, latest);
}

static void take_process(struct live_totals *totals, const struct process *process)
{
	struct live_process *entry = NULL;

	ARRAY_FOR_EACH(candidate, totals->running)
		if (candidate->id == process->id)
			entry = candidate;
	if (!entry) {
		entry = ARRAY_PUSH(totals->running);
		*entry = (struct live_process){ .id = process->id,
						.memory = gauge_values_unmeasured() };
		totals->process_count++;
	}
	entry->runtime = runtime_of(process);
	raise_to(&totals->missed_collections, &entry->missed_collections,
		 process->missed_collections);
	raise_to(&totals->dropped_events, &entry->dropped_events, process->dropped_events);
	raise_to(&totals->allocated_objects, &entry->allocated_objects,
		 process->account.allocated_objects);
	if (process->capabilities & (HIDES_COLLECTIONS | HAS_LOCAL_HEAPS))
		totals->has_hidden_heaps = true;
	if (!entry->hides_gc && process->capabilities & HIDES_ANYTHING) {
		entry->hides_gc = true;
		totals->hiding_processes++;
	}
	totals->knows_missed |= measured(process->missed_collections);
	totals->knows_phases |= (process->capabilities & SEES_PHASES) != 0;
	if (process->capabilities & SEES_KINDS)
		totals->pauses[GC_KIND_MINOR].expected = totals->pauses[GC_KIND_MAJOR].expected =
			true;
	else if (process->capabilities & SEES_PAUSES)
		totals->pauses[GC_KIND_UNKNOWN].expected = true;
	entry->sees_requests = process->capabilities & SEES_REQUESTS;
	totals->requests.expected |= entry->sees_requests;
	if (process->ending) {
		recent_pauses_deinit(&entry->recent);
		*entry = totals->running.items[--totals->running.count];
	}
}

static size_t bucket_of(int64_t ns)
{
	size_t bucket = 0;

	while (bucket < LIVE_BUCKETS && ns > live_bounds_ns[bucket])
		bucket++;
	return bucket;
}

static void take_pause(struct live_totals *totals, const struct pause *pause)
{
	struct live_pauses *pauses = &totals->pauses[pause->kind];

	if (!measured(pause->paused.wall_ns))
		return;
	pauses->expected = true;
	pauses->counts[bucket_of(pause->paused.wall_ns)]++;
	gc_sum_add_pause(&pauses->sum, pause);
}

static struct live_cause *find_cause(struct live_totals *totals, enum gc_kind kind,
				     const char *name)
{
	ARRAY_FOR_EACH(cause, totals->causes)
		if (cause->kind == kind && !strncmp(cause->cause, name, sizeof(cause->cause) - 1))
			return cause;
	return NULL;
}

static const struct runtime *runtime_of_id(const struct live_totals *totals, int64_t id)
{
	ARRAY_FOR_EACH(process, totals->running)
		if (process->id == id)
			return process->runtime;
	return runtime_named(NULL);
}

static void take_collection(struct live_totals *totals, const struct collection *collection)
{
	const char *name =
		runtime_main_cause(runtime_of_id(totals, collection->process), collection)
			?: "unknown";
	struct live_cause *cause = find_cause(totals, collection->kind, name);

	if (!cause && totals->causes.count >= LIVE_MOST_CAUSES) {
		name = "other";
		cause = find_cause(totals, collection->kind, name);
	}
	if (!cause) {
		cause = ARRAY_PUSH(totals->causes);
		*cause = (struct live_cause){ collection->kind, "", gc_sum_unmeasured() };
		snprintf(cause->cause, sizeof(cause->cause), "%s", name);
	}
	gc_sum_add_collection(&cause->sum, collection);
	measure_add(&totals->allocated_bytes, collection->allocated_bytes);
	if (measured(collection->paused.wall_ns)) {
		struct live_collections *of_kind = &totals->collections[collection->kind];

		of_kind->counts[bucket_of(collection->paused.wall_ns)]++;
		measure_add(&of_kind->paused_ns, collection->paused.wall_ns);
	}
}

static void take_span(struct live_totals *totals, const struct span *span)
{
	if (span->type != SPAN_GC_SAFEPOINT && span->type != SPAN_OTHER_SAFEPOINT)
		return;
	measure_add(&totals->safepoint_ns, span->wall_ns);
	totals->longest_safepoint_ns = measure_max(totals->longest_safepoint_ns, span->wall_ns);
}

static void take_note(struct live_totals *totals, const struct note *note)
{
	if (strings_find(&totals->notes, note->text) < totals->notes.count)
		return;
	/* A note on the whole recording must not be crowded out by those on single processes. */
	if (totals->notes.count < (note->process ? MOST_NOTES : 2 * MOST_NOTES))
		strings_add(&totals->notes, note->text);
	else
		totals->notes_left_out++;
}

static void take_gauges(struct live_totals *totals, struct event event)
{
	ARRAY_FOR_EACH(process, totals->running)
		if (process->id == event_process(event))
			gauge_values_update(&process->memory, event);
}

static void join_requests(struct live_totals *totals, struct event event)
{
	ARRAY_FOR_EACH(process, totals->running) {
		if (process->id != event_process(event) || !process->sees_requests)
			continue;
		if (event.type == EVENT_PAUSE)
			recent_pauses_add(&process->recent, event.pause);
		else
			live_requests_add(&totals->requests, &process->recent, event.request);
	}
}

static void take_event(void *self, struct event event)
{
	struct live_totals *totals = self;

	switch (event.type) {
	case EVENT_PROCESS:
		take_process(totals, event.process);
		break;
	case EVENT_PAUSE:
		take_pause(totals, event.pause);
		join_requests(totals, event);
		break;
	case EVENT_REQUEST:
		join_requests(totals, event);
		break;
	case EVENT_COLLECTION:
		if (event.collection->extent != EXTENT_UNDER_WAY)
			take_collection(totals, event.collection);
		take_gauges(totals, event);
		break;
	case EVENT_COUNTER:
		if (!strcmp(event.counter->name, COUNTER_REQUESTS_LOST))
			measure_add(&totals->requests.lost, event.counter->value);
		take_gauges(totals, event);
		break;
	case EVENT_SPAN:
		take_span(totals, event.span);
		break;
	case EVENT_NOTE:
		take_note(totals, event.note);
		break;
	case EVENT_COLLECTION_SO_FAR:
	case EVENT_TOTALS:
	case EVENT_FRAME:
	case EVENT_STACK:
	case EVENT_SAMPLE:
	case EVENT_SOURCE_TEXT:
		break;
	}
}

struct sink live_totals_sink(struct live_totals *totals)
{
	return (struct sink){ .accept = take_event, .self = totals };
}

void live_totals_deinit(struct live_totals *totals)
{
	ARRAY_FOR_EACH(process, totals->running)
		recent_pauses_deinit(&process->recent);
	live_requests_deinit(&totals->requests);
	free(totals->causes.items);
	free(totals->running.items);
	strings_clear(&totals->notes);
}

struct live_pauses live_totals_all_pauses(const struct live_totals *totals)
{
	struct live_pauses all = { 0 };

	for (const struct live_pauses *kind = totals->pauses; kind < totals->pauses + GC_KIND_COUNT;
	     kind++) {
		for (size_t bucket = 0; bucket <= LIVE_BUCKETS; bucket++)
			all.counts[bucket] += kind->counts[bucket];
		all.expected |= kind->expected;
		gc_sum_merge(&all.sum, &kind->sum);
	}
	return all;
}

int64_t live_pauses_bound(const struct live_pauses *pauses, double share)
{
	int64_t below = 0;

	for (size_t bucket = 0; bucket < LIVE_BUCKETS; bucket++) {
		below += pauses->counts[bucket];
		if ((double)below >= share * (double)pauses->sum.pauses)
			return measure_min(live_bounds_ns[bucket], pauses->sum.max_ns);
	}
	return pauses->sum.max_ns;
}
