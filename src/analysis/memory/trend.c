/*
 * The first fifth of the time is left out, as warm-up. The rest is sampled at three points, early,
 * middle and late, to distinguish growth that continues from growth that is slowing down.
 */
#include "analysis/memory/trend.h"

/* Less growth than both of these is noise: a page cache, a few connections, a late `require`. */
#define LEAST_GROWTH_BYTES (4 << 20)
#define LEAST_GROWTH_OBJECTS 10000
#define LEAST_GROWTH_PERCENT 2
/* What malloc holds free swings with every collection, so it has to grow by more. */
#define LEAST_FRAGMENTATION_BYTES (16 << 20)
#define LEAST_FILLING_BYTES (16 << 20)
/* Growth counts as slowing once it is this many times slower than before. */
#define SLOWER 3

struct three_points {
	struct gauge_point early, middle, late;
};

static struct time_range percent_of(struct time_range whole, int from, int to)
{
	int64_t step_ns = (whole.end_ns - whole.start_ns) / 100;

	return (struct time_range){ whole.start_ns + from * step_ns,
				    to == 100 ? whole.end_ns : whole.start_ns + to * step_ns };
}

static struct gauge_point low_in(const struct memory_history *history, enum gauge gauge,
				 struct time_range time)
{
	return (struct gauge_point){ time.start_ns, memory_low(history, gauge, time) };
}

static struct three_points points_by_time(const struct memory_history *history, enum gauge gauge,
					  struct time_range whole)
{
	return (struct three_points){ low_in(history, gauge, percent_of(whole, 20, 35)),
				      low_in(history, gauge, percent_of(whole, 52, 67)),
				      low_in(history, gauge, percent_of(whole, 85, 100)) };
}

static int64_t growth(struct three_points points)
{
	return measured(points.early.value) ? points.late.value - points.early.value : 0;
}

static bool is_material(enum gauge gauge, int64_t grown, int64_t size)
{
	return grown >= (gauge == GAUGE_LIVE_OBJECTS ? LEAST_GROWTH_OBJECTS : LEAST_GROWTH_BYTES) &&
	       grown >= size / 100 * LEAST_GROWTH_PERCENT;
}

static double rate(struct gauge_point from, struct gauge_point to)
{
	return (double)(to.value - from.value) / (double)measure_max(1, to.time_ns - from.time_ns);
}

static bool is_slowing(struct three_points points)
{
	return rate(points.middle, points.late) * SLOWER < rate(points.early, points.middle);
}

static struct gauge_point lowest_of(const struct gauge_point *points, size_t count)
{
	struct gauge_point low = points[0];

	for (size_t i = 1; i < count; i++)
		low = points[i].value <= low.value ? points[i] : low;
	return low;
}

static size_t count_since(const struct gauge_history *gauge, int64_t since_ns)
{
	size_t count = 0;

	ARRAY_FOR_EACH(point, gauge->lows)
		count += point->time_ns >= since_ns;
	return count;
}

/*
 * Major collections get rarer as a heap grows, so the three points are chosen by count instead of
 * by time. At least the last three majors are used, even if some ran during the warm-up. With many,
 * each point is the lowest of a fifth of them.
 */
static bool points_by_majors(const struct gauge_history *gauge, int64_t since_ns,
			     struct three_points *points)
{
	size_t count =
		(size_t)measure_max(TREND_LEAST_MAJORS, (int64_t)count_since(gauge, since_ns));
	size_t group = (count + 4) / 5;

	if (gauge->lows.count < count)
		return false;

	const struct gauge_point *first = gauge->lows.items + gauge->lows.count - count;
	*points = (struct three_points){ lowest_of(first, group),
					 lowest_of(first + (count - group) / 2, group),
					 lowest_of(first + count - group, group) };
	return true;
}

static bool is_leaking(const struct memory_history *history, enum gauge gauge,
		       struct time_range whole, struct gauge_change *change)
{
	const struct gauge_history *live = &history->gauges[gauge];
	struct three_points rss = points_by_time(history, GAUGE_RSS, whole), points;

	if (!points_by_majors(live, percent_of(whole, 20, 100).start_ns, &points))
		return false;
	*change = (struct gauge_change){ gauge, points.early, points.late };

	/* A cache that has filled causes no more majors, so the last ones may be long past. */
	bool goes_on = live->last.time_ns >= percent_of(whole, 80, 100).start_ns ||
		       (live->last.time_ns >= percent_of(whole, 40, 100).start_ns &&
			is_material(GAUGE_RSS, rss.late.value - rss.middle.value, rss.late.value));
	return goes_on && points.middle.value > points.early.value && !is_slowing(points) &&
	       is_material(gauge, growth(points), points.late.value);
}

static struct gauge_change change_over(enum gauge gauge, struct three_points points)
{
	return (struct gauge_change){ gauge, points.early, points.late };
}

static void explain_growth(const struct memory_history *history, struct time_range whole,
			   struct three_points rss, struct memory_trend *trend)
{
	struct three_points unused = points_by_time(history, GAUGE_MALLOC_FREE, whole);
	struct three_points used = points_by_time(history, GAUGE_MALLOC_USED, whole);
	struct three_points heap = points_by_time(history, GAUGE_HEAP, whole);
	struct three_points live = points_by_time(history, GAUGE_LIVE_OBJECTS, whole);
	int64_t half = growth(rss) / 2;

	trend->kind = TREND_GROWING;
	if (growth(unused) >= measure_max(half, LEAST_FRAGMENTATION_BYTES) && growth(used) < half) {
		trend->kind = TREND_FRAGMENTATION;
		trend->change = change_over(GAUGE_MALLOC_FREE, unused);
	} else if (is_slowing(rss)) {
		trend->kind = TREND_WARMING_UP;
	} else if (growth(used) >= half) {
		trend->change = change_over(GAUGE_MALLOC_USED, used);
	} else if (growth(heap) >= half) {
		trend->change = change_over(GAUGE_HEAP, heap);
		if (trend->majors >= 2 && measured(live.early.value) &&
		    !is_material(GAUGE_LIVE_OBJECTS, growth(live), live.late.value))
			trend->kind = TREND_WARMING_UP;
	}
}

static struct time_range time_covered(const struct memory_history *history)
{
	struct time_range whole = { MEASURE_MAX, 0 };

	for (const struct gauge_history *g = history->gauges; g < history->gauges + GAUGE_COUNT;
	     g++)
		if (g->readings)
			whole = (struct time_range){ measure_min(whole.start_ns, g->first.time_ns),
						     measure_max(whole.end_ns, g->last.time_ns) };
	return whole;
}

struct memory_trend memory_trend(const struct memory_history *history)
{
	struct time_range whole = time_covered(history);
	struct memory_trend trend = { .kind = TREND_UNKNOWN };

	if (whole.end_ns - whole.start_ns < TREND_LEAST_NS)
		return trend;
	for (enum gauge gauge = GAUGE_COUNT - 1; gauge >= GAUGE_MALLOC_LIVE; gauge--) {
		trend.majors = measure_max(
			trend.majors, (int64_t)count_since(&history->gauges[gauge],
							   percent_of(whole, 20, 100).start_ns));
		if (is_leaking(history, gauge, whole, &trend.change)) {
			trend.kind = TREND_LEAK;
			return trend;
		}
	}

	struct three_points rss = points_by_time(history, GAUGE_RSS, whole);
	if (!measured(rss.early.value))
		return trend;
	trend.change = change_over(GAUGE_RSS, rss);

	int64_t last = memory_last(history, GAUGE_RSS);
	int64_t recent = memory_low(history, GAUGE_RSS, percent_of(whole, 95, 100));
	/* Coming back from a dip in the middle is not growth. */
	if (is_material(GAUGE_RSS, recent - measure_max(rss.early.value, rss.middle.value), last) ||
	    (is_material(GAUGE_RSS, growth(rss), last) && !is_slowing(rss))) {
		rss.late = (struct gauge_point){ percent_of(whole, 95, 100).start_ns, recent };
		trend.change = change_over(GAUGE_RSS, rss);
		explain_growth(history, whole, rss, &trend);
	} else {
		trend.kind = is_material(GAUGE_RSS, recent - memory_first(history, GAUGE_RSS), last)
				     ? TREND_LEVELLED_OFF
				     : TREND_STEADY;
	}
	return trend;
}

bool memory_heap_keeps_filling(const struct memory_history *history, struct gauge_change *change)
{
	const struct gauge_history *used = &history->gauges[GAUGE_USED_AFTER];
	struct time_range whole = time_covered(history);
	struct three_points points;

	if (used->readings < 5 || whole.end_ns - whole.start_ns < NS_PER_S ||
	    used->last.time_ns < percent_of(whole, 60, 100).start_ns ||
	    !points_by_majors(used, percent_of(whole, 20, 100).start_ns, &points))
		return false;
	*change = change_over(GAUGE_USED_AFTER, points);
	/* A healthy heap fills between majors, and then falls back to where it was. */
	ARRAY_FOR_EACH(point, used->lows)
		if (point->time_ns > points.middle.time_ns &&
		    point->value < points.middle.value / 4 * 3)
			return false;
	return growth(points) >= measure_max(LEAST_FILLING_BYTES, points.early.value / 2) &&
	       points.middle.value > points.early.value && !is_slowing(points);
}

int64_t memory_early(const struct memory_history *history, enum gauge gauge)
{
	return points_by_time(history, gauge, time_covered(history)).early.value;
}

int64_t memory_late(const struct memory_history *history, enum gauge gauge)
{
	return memory_low(history, gauge, percent_of(time_covered(history), 60, 100));
}

const char *trend_name(enum trend_kind kind)
{
	static const char *const names[] = {
		[TREND_UNKNOWN] = NULL,
		[TREND_STEADY] = "steady",
		[TREND_LEVELLED_OFF] = "levelled_off",
		[TREND_WARMING_UP] = "warming_up",
		[TREND_GROWING] = "growing",
		[TREND_FRAGMENTATION] = "fragmentation",
		[TREND_LEAK] = "leak",
	};

	return names[kind];
}
