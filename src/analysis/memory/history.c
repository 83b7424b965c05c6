#include "analysis/memory/history.h"

#include <stdlib.h>

#define MOST_POINTS 256

/* Returns false if the point begins a new interval. */
static bool join(struct gauge_point *low, struct gauge_point point, int64_t interval_ns)
{
	if (!interval_ns ||
	    (uint64_t)(point.time_ns - (low->time_ns & -interval_ns)) >= (uint64_t)interval_ns)
		return false;
	if (point.value < low->value)
		*low = point;
	return true;
}

/* The interval is a power of two, so doubling it joins whole pairs. */
static void widen(struct gauge_history *gauge)
{
	struct gauge_point *kept = gauge->lows.items;

	gauge->interval_ns = gauge->interval_ns ? 2 * gauge->interval_ns : 1 << 20;
	ARRAY_FOR_EACH(point, gauge->lows)
		if (!join(kept, *point, gauge->interval_ns))
			*++kept = *point;
	gauge->lows.count = (size_t)(kept - gauge->lows.items) + 1;
}

static void add_point(struct gauge_history *gauge, struct gauge_point point)
{
	if (gauge->readings && point.time_ns < gauge->last.time_ns)
		return;
	if (!gauge->readings++)
		gauge->first = point;
	gauge->last = point;
	gauge->highest = measure_max(gauge->highest, point.value);
	if (!gauge->lows.count ||
	    !join(&gauge->lows.items[gauge->lows.count - 1], point, gauge->interval_ns))
		*ARRAY_PUSH(gauge->lows) = point;
	while (gauge->lows.count >= MOST_POINTS)
		widen(gauge);
}

/*
 * Most heaps keep one size for a long time. Keep only the first and last point of such a stretch.
 */
static void drop_level_point(struct gauge_history *gauge)
{
	struct gauge_point *last = &gauge->lows.items[gauge->lows.count - 1];

	if (gauge->lows.count >= 3 && last[-2].value == last->value &&
	    last[-1].value == last->value) {
		last[-1] = *last;
		gauge->lows.count--;
	}
}

void memory_history_add(struct memory_history *history, struct event event)
{
	struct gauge_reading readings[MOST_READINGS_IN_EVENT];

	for (size_t i = gauges_read(event, readings); i-- > 0;) {
		struct gauge_history *gauge = &history->gauges[readings[i].gauge];

		add_point(gauge, (struct gauge_point){ readings[i].time_ns, readings[i].value });
		if (readings[i].gauge == GAUGE_HEAP)
			drop_level_point(gauge);
	}
}

void memory_history_deinit(struct memory_history *history)
{
	for (enum gauge g = 0; g < GAUGE_COUNT; g++)
		free(history->gauges[g].lows.items);
}

int64_t memory_first(const struct memory_history *history, enum gauge gauge)
{
	return history->gauges[gauge].readings ? history->gauges[gauge].first.value : UNMEASURED;
}

int64_t memory_last(const struct memory_history *history, enum gauge gauge)
{
	return history->gauges[gauge].readings ? history->gauges[gauge].last.value : UNMEASURED;
}

int64_t memory_highest_rss(const struct memory_history *history)
{
	const struct gauge_history *rss = &history->gauges[GAUGE_RSS];

	return rss->readings ? measure_max(rss->highest, history->gauges[GAUGE_RSS_PEAK].highest)
			     : UNMEASURED;
}

int64_t memory_low(const struct memory_history *history, enum gauge gauge, struct time_range time)
{
	int64_t before = UNMEASURED, low = UNMEASURED;

	ARRAY_FOR_EACH(point, history->gauges[gauge].lows) {
		if (point->time_ns < time.start_ns)
			before = point->value;
		else if (point->time_ns <= time.end_ns && (!measured(low) || point->value < low))
			low = point->value;
	}
	return measured(low) ? low : before;
}
