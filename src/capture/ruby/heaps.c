#include "capture/ruby/heaps.h"

#include <stdlib.h>
#include <string.h>

#include "model/counter_names.h"

/* The events of further ones count as unusable. */
#define MOST_LIVING_HEAPS 16384

static size_t place_of(const struct ruby_heaps *heaps, uint32_t id)
{
	size_t low = 0, high = heaps->living.count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (heaps->living.items[middle].id < id)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* NULL if there are too many. */
static struct ruby_heap *find_or_add(struct ruby_heaps *heaps, uint32_t id)
{
	size_t place = place_of(heaps, id), count = heaps->living.count;

	if (place < count && heaps->living.items[place].id == id)
		return &heaps->living.items[place];
	if (count == MOST_LIVING_HEAPS)
		return NULL;
	ARRAY_PUSH(heaps->living)->id = id;

	struct ruby_heap *heap = &heaps->living.items[place];
	memmove(heap + 1, heap, (count - place) * sizeof(*heap));
	*heap = (struct ruby_heap){
		id, heaps->blank, UNMEASURED, UNMEASURED, UNMEASURED, UNMEASURED
	};
	return heap;
}

void ruby_heaps_init(struct ruby_heaps *heaps, struct sink sink, const struct process *process,
		     const struct wire_hello *hello)
{
	*heaps = (struct ruby_heaps){ .account_heap = (uint32_t)hello->heap,
				      .first_ractor = (uint32_t)hello->heap,
				      .latest_ns = process->start_ns };
	ruby_events_init(&heaps->blank, sink, process, hello, &heaps->last_id);
	find_or_add(heaps, heaps->account_heap);
	heaps->blank.heap_at_start.allocated_objects = UNMEASURED;
}

void ruby_heaps_deinit(struct ruby_heaps *heaps)
{
	free(heaps->living.items);
}

static void add_counts(struct heap_counts *total, const struct ruby_heap *heap,
		       const struct account *account)
{
	int64_t seen = heap->events.collections_seen;
	int64_t counted = measure_difference(heap->last_count, heap->first_count);
	int64_t major = measure_difference(heap->last_major, heap->first_major);

	if (account) {
		counted = measure_max(counted, account->collections);
		major = measure_max(major, account->major);
	}
	total->seen += seen;
	total->unusable += heap->events.unusable;
	measure_add(&total->counted, counted);
	measure_add(&total->counted_major, major);
	measure_add(&total->missed, measure_difference(counted, seen));
}

struct heap_counts ruby_heaps_count(const struct ruby_heaps *heaps, const struct account *account)
{
	struct heap_counts total = heaps->of_ended;

	ARRAY_FOR_EACH(heap, heaps->living)
		add_counts(&total, heap, heap->id == heaps->account_heap ? account : NULL);
	return total;
}

static void send_counter(const struct ruby_heaps *heaps, const char *name, uint32_t id,
			 int64_t time_ns)
{
	struct counter counter = { heaps->blank.process, time_ns, name, id, NULL };

	sink_send(heaps->blank.sink, EVENT_COUNTER, &counter);
}

static void end_heap(struct ruby_heaps *heaps, struct ruby_heap *heap)
{
	send_counter(heaps, COUNTER_RACTOR_ENDED, heap->id, heap->events.latest_ns);
	heap->events.ractor_has_ended = false;
	if (heap->id == heaps->account_heap)
		return;
	ruby_events_finish(&heap->events);
	add_counts(&heaps->of_ended, heap, NULL);
	heaps->living.count--;
	memmove(heap, heap + 1,
		(size_t)(heaps->living.items + heaps->living.count - heap) * sizeof(*heap));
}

/* A program with one Ractor gets no counter. */
static void notice_ractor(struct ruby_heaps *heaps, uint32_t id)
{
	heaps->first_ractor = heaps->first_ractor ?: id;
	if (heaps->saw_ractors || !id || id == heaps->first_ractor)
		return;
	heaps->saw_ractors = true;
	send_counter(heaps, COUNTER_RACTOR_BEGAN, heaps->first_ractor, 0);
}

static bool add_ractor(struct ruby_heaps *heaps, struct cursor payload, int64_t now_ns)
{
	struct wire_ractor ractor;

	if (!cursor_copy(&payload, sizeof(ractor), &ractor) || !ractor.id ||
	    !measured(measure_checked(ractor.monotonic_ns)))
		return false;
	notice_ractor(heaps, ractor.id);
	if (ractor.id == heaps->first_ractor)
		return true;

	int64_t time_ns = measure_min(ractor.monotonic_ns - heaps->blank.zero_ns, now_ns);
	send_counter(heaps, COUNTER_RACTOR_BEGAN, ractor.id,
		     ractor.is_new ? measure_max(time_ns, 0) : 0);

	struct ruby_heap *heap = ractor.is_new ? find_or_add(heaps, ractor.id) : NULL;
	if (heap && !heap->events.has_previous) {
		heap->first_count = heap->first_major = 0;
		heap->events.last_gc_count = heap->events.heap_at_start.allocated_objects = 0;
	}
	return true;
}

static void follow_counters(struct ruby_heap *heap, const struct gc_record *record)
{
	if (!measured(heap->first_count)) {
		heap->first_count = record->event.gc_count;
		heap->first_major = record->event.major_count;
	}
	if (record->type == WIRE_GC_EXIT) {
		heap->last_count = record->event.gc_count;
		heap->last_major = record->event.major_count;
	}
}

bool ruby_heaps_add(struct ruby_heaps *heaps, enum wire_type type, struct cursor payload,
		    int64_t now_ns)
{
	struct gc_record record;

	if (type == WIRE_RACTOR)
		return add_ractor(heaps, payload, now_ns);
	if (!gc_record_read(type, payload, &record))
		return false;
	notice_ractor(heaps, record.event.ractor);

	struct ruby_heap *heap = find_or_add(heaps, record.event.heap);
	if (!heap) {
		heaps->of_ended.unusable++;
		return true;
	}
	heap->events.has_other_heaps = heaps->saw_ractors && heap->id;
	follow_counters(heap, &record);
	ruby_events_add(&heap->events, &record, now_ns);
	heaps->latest_ns = measure_max(heaps->latest_ns, heap->events.latest_ns);
	heaps->saw_global |= heap->events.saw_global;
	if (heap->events.ractor_has_ended)
		end_heap(heaps, heap);
	return true;
}

void ruby_heaps_checkpoint(const struct ruby_heaps *heaps)
{
	ARRAY_FOR_EACH(heap, heaps->living)
		ruby_events_checkpoint(&heap->events);
}

void ruby_heaps_finish(struct ruby_heaps *heaps)
{
	ARRAY_FOR_EACH(heap, heaps->living)
		ruby_events_finish(&heap->events);
}
