#include "analysis/gc/downsample.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/memory/gauges.h"

#define MOST_POINTS 40000
#define BANDS_PER_DOUBLING 8

static int earlier_first(const void *a, const void *b)
{
	const struct point *left = a, *right = b;

	return (left->time_ns > right->time_ns) - (left->time_ns < right->time_ns);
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

static void add_point(struct downsample *downsample, struct series wanted, struct point point)
{
	const int64_t key[] = { wanted.process, wanted.track };

	if (!measured(point.time_ns) || !measured(point.value))
		return;
	struct series *series = dictionary_find(&downsample->series, key, sizeof(key));
	if (!series) {
		series = dictionary_add(&downsample->series, key, sizeof(key), sizeof(*series));
		*series = wanted;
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

static void take_pause(struct downsample *downsample, const struct pause *pause)
{
	struct series series = { .process = pause->process, .track = (enum track)pause->kind };

	if (measured(pause->paused.wall_ns))
		count_length(downsample, pause->process, pause->paused.wall_ns);
	/* One that a log rounded to zero has no height to draw. */
	if (pause->paused.wall_ns > 0)
		add_point(downsample, series,
			  (struct point){ pause->start_ns, pause->paused.wall_ns });
}

static void take_collection(struct downsample *downsample, const struct collection *collection)
{
	int64_t end_ns = measure_max(collection->start_ns, collection->end_ns);
	const struct point points[TRACK_COUNT] = {
		[TRACK_HEAP_BYTES] = { end_ns, collection->heap_bytes },
		[TRACK_USED_BEFORE_BYTES] = { collection->start_ns, collection->used_before_bytes },
		[TRACK_USED_AFTER_BYTES] = { end_ns, collection->used_after_bytes },
		[TRACK_LIVE_SLOTS] = { end_ns, collection->live_slots_after },
	};

	if (!collection_is_of_main_heap(collection))
		return;
	for (enum track track = TRACK_HEAP_BYTES; track <= TRACK_LIVE_SLOTS; track++)
		add_point(downsample,
			  (struct series){ .process = collection->process, .track = track },
			  points[track]);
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
		add_point(downsample,
			  (struct series){ .process = event.counter->process,
					   .track = tracks[readings->gauge] },
			  (struct point){ readings->time_ns, readings->value });
}

static void take_event(void *self, struct event event)
{
	switch (event.type) {
	case EVENT_PAUSE:
		take_pause(self, event.pause);
		break;
	case EVENT_COLLECTION:
		take_collection(self, event.collection);
		break;
	case EVENT_COUNTER:
		take_counter(self, event);
		break;
	case EVENT_REQUEST:
		add_point(self,
			  (struct series){ .process = event.request->process,
					   .track = TRACK_REQUEST_NS },
			  (struct point){ event.request->start_ns, event.request->wall_ns });
		break;
	case EVENT_PROCESS:
	case EVENT_COLLECTION_SO_FAR:
	case EVENT_SPAN:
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
		struct series wanted = { .process = id_if_kept(kept, series->process),
					 .track = series->track };

		if (!wanted.process && series->track >= TRACK_HEAP_BYTES &&
		    series->track != TRACK_REQUEST_NS)
			continue;
		ARRAY_FOR_EACH(point, series->points)
			add_point(&narrowed, wanted, *point);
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
}
