#include "analysis/memory/gauges.h"

#include "base/text.h"
#include "model/counter_names.h"

static const char *const counter_names[GAUGE_COUNT] = {
	[GAUGE_RSS] = COUNTER_RSS,
	[GAUGE_RSS_PEAK] = COUNTER_RSS_PEAK,
	[GAUGE_PSS] = COUNTER_PSS,
	[GAUGE_MALLOC_USED] = COUNTER_MALLOC_USED,
	[GAUGE_MALLOC_FREE] = COUNTER_MALLOC_FREE,
	[GAUGE_MALLOC_LIVE] = COUNTER_MALLOC_LIVE,
};

static size_t put(struct gauge_reading *reading, enum gauge gauge, int64_t time_ns, int64_t value)
{
	*reading = (struct gauge_reading){ gauge, time_ns, value };
	return measured(time_ns) && measured(value);
}

static size_t read_collection(const struct collection *collection, struct gauge_reading *readings)
{
	int64_t time_ns = measure_max(collection->start_ns, collection->end_ns);
	size_t count = put(readings, GAUGE_HEAP, time_ns, collection->heap_bytes);

	count += put(readings + count, GAUGE_USED_AFTER, time_ns, collection->used_after_bytes);
	if (collection->kind != GC_KIND_MAJOR)
		return count;
	count += put(readings + count, GAUGE_LIVE_OBJECTS, time_ns, collection->live_slots_after);
	/* A concurrent cycle, which has several pauses, leaves garbage behind for later ones. */
	if (collection->pause_count == 1)
		count += put(readings + count, GAUGE_LIVE_BYTES, time_ns,
			     collection->used_after_bytes);
	return count;
}

size_t gauges_read(struct event event, struct gauge_reading readings[MOST_READINGS_IN_EVENT])
{
	if (event.type == EVENT_COLLECTION)
		return collection_is_of_main_heap(event.collection)
			       ? read_collection(event.collection, readings)
			       : 0;
	for (enum gauge g = 0; event.type == EVENT_COUNTER && g < GAUGE_COUNT; g++)
		if (counter_names[g] && text_equal(counter_names[g], event.counter->name))
			return put(readings, g, event.counter->time_ns, event.counter->value);
	return 0;
}

struct gauge_values gauge_values_unmeasured(void)
{
	struct gauge_values values;

	for (enum gauge g = 0; g < GAUGE_COUNT; g++)
		values.of[g] = UNMEASURED;
	return values;
}

void gauge_values_update(struct gauge_values *values, struct event event)
{
	struct gauge_reading readings[MOST_READINGS_IN_EVENT];

	for (size_t i = gauges_read(event, readings); i-- > 0;)
		values->of[readings[i].gauge] = readings[i].value;
}

void gauge_values_add(struct gauge_values *sums, const struct gauge_values *part)
{
	for (enum gauge g = 0; g < GAUGE_COUNT; g++)
		measure_add(&sums->of[g], part->of[g]);
}
