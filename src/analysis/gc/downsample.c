#include "analysis/gc/downsample.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/memory/gauges.h"
#include "runtimes/runtime.h"

#define MOST_POINTS 40000
#define MOST_TEXTS 10000
/* Collections can overlap. So many pauses of others may follow a pause that still gets its cause.
 */
#define MOST_PAUSES_BETWEEN 1000
#define BANDS_PER_DOUBLING 8

static int earlier_first(const void *a, const void *b)
{
	const struct point *left = a, *right = b;

	return (left->time_ns > right->time_ns) - (left->time_ns < right->time_ns);
}

static bool is_in_order(const struct series *series)
{
	for (size_t i = 1; i < series->points.count; i++)
		if (series->points.items[i].time_ns < series->points.items[i - 1].time_ns)
			return false;
	return true;
}

static void keep_highest(struct series *series, int64_t interval_ns)
{
	struct point *last = series->points.items;

	ARRAY_FOR_EACH(point, series->points) {
		if (point->time_ns / interval_ns != last->time_ns / interval_ns)
			*++last = *point;
		else if (point->value > last->value)
			*last = *point;
	}
	series->points.count = (size_t)(last - series->points.items) + 1;
}

static void apply_interval(struct downsample *downsample)
{
	downsample->point_count = 0;
	ARRAY_FOR_EACH(value, downsample->series.values) {
		struct series *series = *value;

		if (!is_in_order(series))
			qsort(series->points.items, series->points.count, sizeof(struct point),
			      earlier_first);
		if (downsample->interval_ns)
			keep_highest(series, downsample->interval_ns);
		downsample->point_count += series->points.count;
	}
}

/* Each series keeps at least one point, so allow for those. */
static size_t allowed_points(const struct downsample *downsample)
{
	return MOST_POINTS + downsample->series.values.count;
}

/* Doubles the interval until the points fit. That joins pairs, so no highest point is lost. */
static void thin(struct downsample *downsample)
{
	apply_interval(downsample);
	while (downsample->point_count > allowed_points(downsample) &&
	       downsample->interval_ns <= MEASURE_MAX) {
		downsample->interval_ns =
			downsample->interval_ns ? 2 * downsample->interval_ns : NS_PER_MS;
		apply_interval(downsample);
	}
}

/* NULL for NULL, and once there are too many. */
static const char *keep_text(struct downsample *downsample, const char *text)
{
	if (!text)
		return NULL;

	size_t size = strlen(text) + 1;
	const char *kept = dictionary_find(&downsample->texts, text, size);
	if (kept || downsample->texts.values.count == MOST_TEXTS)
		return kept;
	return memcpy(dictionary_add(&downsample->texts, text, size, size), text, size);
}

/* `owner` is the process whose series it joins. */
static void add_point(struct downsample *downsample, int64_t owner, enum track track,
		      struct point point)
{
	const int64_t key[] = { owner, track };

	if (!measured(point.time_ns) || !measured(point.value))
		return;
	struct series *series = dictionary_find(&downsample->series, key, sizeof(key));
	if (!series) {
		series = dictionary_add(&downsample->series, key, sizeof(key), sizeof(*series));
		*series = (struct series){ .process = owner, .track = track };
	}
	*ARRAY_PUSH(series->points) = point;
	if (++downsample->point_count > 2 * allowed_points(downsample))
		thin(downsample);
}

static void add_band(struct downsample *downsample, struct length_band part)
{
	const int64_t key[] = { part.process, part.band };
	struct length_band *band = dictionary_find(&downsample->bands, key, sizeof(key));

	if (!band) {
		band = dictionary_add(&downsample->bands, key, sizeof(key), sizeof(*band));
		*band = (struct length_band){ .process = part.process, .band = part.band };
	}
	band->count += part.count;
	band->longest_ns = measure_max(band->longest_ns, part.longest_ns);
}

static void count_length(struct downsample *downsample, int64_t process, int64_t ns)
{
	int64_t band = ns ? 1 + (int64_t)(log2((double)ns) * BANDS_PER_DOUBLING) : 0;

	add_band(downsample, (struct length_band){ process, band, 1, ns });
}

static void add_length(struct downsample *downsample, enum track track, struct point point)
{
	/* One that a log rounded to zero has no height to draw. */
	if (point.value <= 0)
		return;
	point.name = keep_text(downsample, point.name);
	add_point(downsample, point.process, track, point);
}

static void add_size(struct downsample *downsample, int64_t process, enum track track,
		     int64_t time_ns, int64_t value)
{
	add_point(downsample, process, track,
		  (struct point){ .time_ns = time_ns, .value = value, .process = process });
}

static void take_pause(struct downsample *downsample, const struct pause *pause)
{
	if (measured(pause->paused.wall_ns))
		count_length(downsample, pause->process, pause->paused.wall_ns);
	add_length(downsample, (enum track)pause->kind,
		   (struct point){ .time_ns = pause->start_ns,
				   .value = pause->paused.wall_ns,
				   .process = pause->process,
				   .collection = pause->collection,
				   .name = pause->name });
}

/* A collection comes after its pauses, so they are near the end of the series. */
static void give_cause(struct series *pauses, const struct collection *collection,
		       const char *cause)
{
	size_t passed = 0;

	for (size_t i = pauses->points.count; i-- && passed < MOST_PAUSES_BETWEEN;) {
		struct point *point = &pauses->points.items[i];

		if (point->collection == collection->id)
			point->cause = cause;
		else if (point->collection < collection->id &&
			 (!measured(collection->start_ns) ||
			  point->time_ns <= collection->start_ns))
			break;
		else
			passed++;
	}
}

static void take_cause(struct downsample *downsample, const struct collection *collection)
{
	const struct runtime *runtime = downsample->runtimes.items[collection->process];
	const char *cause = keep_text(downsample, runtime_main_cause(runtime, collection));

	for (int64_t kind = 0; cause && kind < GC_KIND_COUNT; kind++) {
		const int64_t key[] = { collection->process, kind };
		struct series *pauses = dictionary_find(&downsample->series, key, sizeof(key));

		if (pauses)
			give_cause(pauses, collection, cause);
	}
}

static void take_collection(struct downsample *downsample, const struct collection *collection)
{
	int64_t process = collection->process;
	int64_t end_ns = measure_max(collection->start_ns, collection->end_ns);

	take_cause(downsample, collection);
	if (!collection_is_of_main_heap(collection))
		return;
	add_size(downsample, process, TRACK_HEAP_BYTES, end_ns, collection->heap_bytes);
	add_size(downsample, process, TRACK_USED_BEFORE_BYTES, collection->start_ns,
		 collection->used_before_bytes);
	add_size(downsample, process, TRACK_USED_AFTER_BYTES, end_ns, collection->used_after_bytes);
	add_size(downsample, process, TRACK_LIVE_SLOTS, end_ns, collection->live_slots_after);
}

static void take_span(struct downsample *downsample, const struct span *span)
{
	static const enum track tracks[SPAN_TYPE_COUNT] = {
		[SPAN_STALL] = TRACK_STALL_NS,
		[SPAN_CONCURRENT] = TRACK_CONCURRENT_NS,
		[SPAN_CONCURRENT_RESUMED] = TRACK_CONCURRENT_NS,
		[SPAN_OTHER_SAFEPOINT] = TRACK_OTHER_SAFEPOINT_NS,
	};

	if (tracks[span->type])
		add_length(downsample, tracks[span->type],
			   (struct point){ .time_ns = span->start_ns,
					   .value = span->wall_ns,
					   .process = span->process,
					   .name = span->name });
}

static void take_request(struct downsample *downsample, const struct request *request)
{
	add_length(downsample, TRACK_REQUEST_NS,
		   (struct point){ .time_ns = request->start_ns,
				   .value = request->wall_ns,
				   .process = request->process,
				   .name = request->name });
}

static void take_counter(struct downsample *downsample, struct event event)
{
	static const enum track tracks[GAUGE_COUNT] = {
		[GAUGE_RSS] = TRACK_RSS_BYTES,
		[GAUGE_PSS] = TRACK_PSS_BYTES,
		[GAUGE_MALLOC_USED] = TRACK_MALLOC_USED_BYTES,
		[GAUGE_MALLOC_FREE] = TRACK_MALLOC_FREE_BYTES,
	};
	struct gauge_reading readings[MOST_READINGS_IN_EVENT];

	if (gauges_read(event, readings) && tracks[readings->gauge])
		add_size(downsample, event.counter->process, tracks[readings->gauge],
			 readings->time_ns, readings->value);
}

static void take_event(void *self, struct event event)
{
	struct downsample *downsample = self;

	switch (event.type) {
	case EVENT_PROCESS:
		*ARRAY_AT(downsample->runtimes, (size_t)event.process->id) =
			runtime_of(event.process);
		break;
	case EVENT_PAUSE:
		take_pause(downsample, event.pause);
		break;
	case EVENT_COLLECTION:
		take_collection(downsample, event.collection);
		break;
	case EVENT_SPAN:
		take_span(downsample, event.span);
		break;
	case EVENT_COUNTER:
		take_counter(downsample, event);
		break;
	case EVENT_REQUEST:
		take_request(downsample, event.request);
		break;
	case EVENT_COLLECTION_SO_FAR:
	case EVENT_TOTALS:
	case EVENT_FRAME:
	case EVENT_STACK:
	case EVENT_SAMPLE:
	case EVENT_SOURCE_TEXT:
	case EVENT_NOTE:
		break;
	}
}

struct sink downsample_sink(struct downsample *downsample)
{
	return (struct sink){ .accept = take_event, .self = downsample };
}

void downsample_finish(struct downsample *downsample)
{
	thin(downsample);
}

static int64_t id_if_kept(const struct dictionary *kept, int64_t id)
{
	return dictionary_find(kept, &id, sizeof(id)) ? id : 0;
}

struct downsample downsample_narrowed(const struct downsample *all, const struct dictionary *kept)
{
	struct downsample narrowed = { .interval_ns = all->interval_ns };

	ARRAY_FOR_EACH(value, all->series.values) {
		const struct series *series = *value;
		int64_t owner = id_if_kept(kept, series->process);

		if (!owner && series->track >= TRACK_HEAP_BYTES)
			continue;
		ARRAY_FOR_EACH(point, series->points)
			add_point(&narrowed, owner, series->track, *point);
	}
	ARRAY_FOR_EACH(value, all->bands.values) {
		struct length_band band = *(const struct length_band *)*value;

		band.process = id_if_kept(kept, band.process);
		add_band(&narrowed, band);
	}
	downsample_finish(&narrowed);
	return narrowed;
}

void downsample_deinit(struct downsample *downsample)
{
	ARRAY_FOR_EACH(value, downsample->series.values) {
		struct series *series = *value;

		free(series->points.items);
	}
	dictionary_deinit(&downsample->series);
	dictionary_deinit(&downsample->bands);
	dictionary_deinit(&downsample->texts);
	free(downsample->runtimes.items);
}
