#include "analysis/gc/downsample.h"

#include <math.h>
#include <stdlib.h>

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

static void apply_interval(struct thinning *thinning)
{
	thinning->point_count = 0;
	ARRAY_FOR_EACH(value, thinning->series.values) {
		struct series *series = *value;

		qsort(series->points.items, series->points.count, sizeof(struct point),
		      earlier_first);
		if (thinning->interval_ns)
			keep_highest(series, thinning->interval_ns);
		thinning->point_count += series->points.count;
	}
}

/* However long the interval, a series keeps a point. */
static size_t allowed_points(const struct thinning *thinning)
{
	return MOST_POINTS + thinning->series.values.count;
}

/* An interval is two of the previous length, so its highest point is one of theirs. */
static void thin(struct thinning *thinning)
{
	apply_interval(thinning);
	while (thinning->point_count > allowed_points(thinning) &&
	       thinning->interval_ns <= MEASURE_MAX) {
		thinning->interval_ns =
			thinning->interval_ns ? 2 * thinning->interval_ns : NS_PER_MS;
		apply_interval(thinning);
	}
}

static void add_point(struct thinning *thinning, struct series wanted, struct point point)
{
	const int64_t key[] = { wanted.process, wanted.track };

	if (!measured(point.time_ns) || !measured(point.value))
		return;
	struct series *series = dictionary_find(&thinning->series, key, sizeof(key));
	if (!series) {
		series = dictionary_add(&thinning->series, key, sizeof(key), sizeof(*series));
		*series = wanted;
	}
	*ARRAY_PUSH(series->points) = point;
	if (++thinning->point_count > 2 * allowed_points(thinning))
		thin(thinning);
}

static void add_band(struct thinning *thinning, struct length_band part)
{
	const int64_t key[] = { part.process, part.band };
	struct length_band *band = dictionary_find(&thinning->bands, key, sizeof(key));

	if (!band) {
		band = dictionary_add(&thinning->bands, key, sizeof(key), sizeof(*band));
		*band = (struct length_band){ .process = part.process, .band = part.band };
	}
	band->count += part.count;
	band->longest_ns = measure_max(band->longest_ns, part.longest_ns);
}

static void count_length(struct thinning *thinning, int64_t process, int64_t ns)
{
	int64_t band = ns ? 1 + (int64_t)(log2((double)ns) * BANDS_PER_DOUBLING) : 0;

	add_band(thinning, (struct length_band){ process, band, 1, ns });
}

static void take_pause(struct thinning *thinning, const struct pause *pause)
{
	struct series series = { .process = pause->process, .track = (enum track)pause->kind };

	if (measured(pause->paused.wall_ns))
		count_length(thinning, pause->process, pause->paused.wall_ns);
	/* One that a log rounded to zero has no height to draw. */
	if (pause->paused.wall_ns > 0)
		add_point(thinning, series,
			  (struct point){ pause->start_ns, pause->paused.wall_ns });
}

static void take_collection(struct thinning *thinning, const struct collection *collection)
{
	int64_t end_ns = measure_max(collection->start_ns, collection->end_ns);
	const struct point points[TRACK_COUNT] = {
		[TRACK_HEAP_BYTES] = { end_ns, collection->heap_bytes },
		[TRACK_USED_BEFORE_BYTES] = { collection->start_ns, collection->used_before_bytes },
		[TRACK_USED_AFTER_BYTES] = { end_ns, collection->used_after_bytes },
		[TRACK_LIVE_SLOTS] = { end_ns, collection->live_slots_after },
	};

	for (enum track track = TRACK_HEAP_BYTES; track < TRACK_COUNT; track++)
		add_point(thinning,
			  (struct series){ .process = collection->process, .track = track },
			  points[track]);
}

static void take_event(void *self, struct event event)
{
	if (event.type == EVENT_PAUSE)
		take_pause(self, event.pause);
	else if (event.type == EVENT_COLLECTION)
		take_collection(self, event.collection);
}

struct sink thinning_sink(struct thinning *thinning)
{
	return (struct sink){ .accept = take_event, .self = thinning };
}

void thinning_finish(struct thinning *thinning)
{
	thin(thinning);
}

static int64_t id_if_kept(const struct dictionary *kept, int64_t id)
{
	return dictionary_find(kept, &id, sizeof(id)) ? id : 0;
}

struct thinning thinning_narrowed(const struct thinning *all, const struct dictionary *kept)
{
	struct thinning narrowed = { .interval_ns = all->interval_ns };

	ARRAY_FOR_EACH(value, all->series.values) {
		const struct series *series = *value;
		struct series wanted = { .process = id_if_kept(kept, series->process),
					 .track = series->track };

		if (!wanted.process && series->track >= TRACK_HEAP_BYTES)
			continue;
		ARRAY_FOR_EACH(point, series->points)
			add_point(&narrowed, wanted, *point);
	}
	ARRAY_FOR_EACH(value, all->bands.values) {
		struct length_band band = *(const struct length_band *)*value;

		band.process = id_if_kept(kept, band.process);
		add_band(&narrowed, band);
	}
	thinning_finish(&narrowed);
	return narrowed;
}

void thinning_deinit(struct thinning *thinning)
{
	ARRAY_FOR_EACH(value, thinning->series.values) {
		struct series *series = *value;

		free(series->points.items);
	}
	dictionary_deinit(&thinning->series);
	dictionary_deinit(&thinning->bands);
}
