#include "compare/window_bias.h"

#include <math.h>

#include "compare/statistics.h"

/* The field that holds GC's part of a metric, or FIELD_COUNT if it has none. */
static size_t gc_field_of(const struct metric *metric)
{
	if ((metric->basis != PER_ITERATION && metric->basis != PER_COLLECTION) ||
	    metric->field == FIELD_WITHOUT_GC_MS || metric->field == FIELD_OBJECTS ||
	    metric->field == FIELD_ALLOCATED_BYTES)
		return FIELD_COUNT;
	if (metric->field == FIELD_TIME_MS || metric->field == FIELD_LONGEST_PAUSE_MS)
		return FIELD_PAUSE_MS;
	return metric->field;
}

static double cost_of_one(const struct run *run, enum gc_kind kind, size_t field)
{
	if (field == FIELD_COLLECTIONS || field == FIELD_MAJORS)
		return field == FIELD_COLLECTIONS || kind == GC_KIND_MAJOR;
	return run_collection_mean(run, kind, field);
}

static void add_if_measured(struct moments *moments, double value)
{
	if (isfinite(value))
		moments_add(moments, value);
}

struct window window_of(const struct results *results, const struct metric *metric,
			enum clock_kind clock, size_t benchmark, size_t side)
{
	struct {
		struct moments iterations, collections, minors, majors, value, gc_part, minor_cost,
			major_cost;
	} all = { 0 };
	size_t field = gc_field_of(metric);

	if (field == FIELD_COUNT)
		return (struct window){ 0 };
	field += metric->follows_clock ? clock : 0;
	ARRAY_FOR_EACH(run, results->runs) {
		if (run->benchmark != benchmark || run->side != side || run->whole_process)
			continue;
		double count = (double)(run->iterations.count - run->warmup);

		moments_add(&all.iterations, count);
		add_if_measured(&all.collections, run_measured_sum(run, FIELD_COLLECTIONS));
		add_if_measured(&all.minors, run_measured_sum(run, FIELD_MINORS));
		add_if_measured(&all.majors, run_measured_sum(run, FIELD_MAJORS));
		/* One major more or less moves a mean over both kinds as it moves their sum. */
		add_if_measured(&all.value, metric->basis == PER_COLLECTION
						    ? run_measured_sum(run, field) / count
						    : metric_value(metric, run, clock));
		add_if_measured(&all.gc_part, run_measured_sum(run, field) / count);
		add_if_measured(&all.minor_cost, cost_of_one(run, GC_KIND_MINOR, field));
		add_if_measured(&all.major_cost, cost_of_one(run, GC_KIND_MAJOR, field));
	}
	return (struct window){ .iterations = all.iterations.mean,
				.collections = estimate_mean(&all.collections).value,
				.minors = estimate_mean(&all.minors).value,
				.majors = estimate_mean(&all.majors).value,
				.value = estimate_mean(&all.value).value,
				.gc_part = estimate_mean(&all.gc_part).value,
				.minor_cost = estimate_mean(&all.minor_cost).value,
				.major_cost = estimate_mean(&all.major_cost).value };
}

/* The part of one side's value that is due to collections which another window might lack. */
static double part_in_doubt(const struct window *window, double count, double other_count,
			    double cost)
{
	if (!(count > 0) || isnan(other_count))
		return 0;

	/* Equal rates can give counts that differ by one. */
	double doubtful = fmin(count, other_count) < WINDOW_FEWEST_COLLECTIONS
				  ? count
				  : fmin(1, fabs(count - other_count));
	/* Where one collection's cost is unknown, this kind could account for all of GC's part. */
	double each = isnan(cost) ? window->gc_part / count : cost / window->iterations;
	return isnan(each) ? 0 : doubtful * each;
}

static double side_in_doubt(const struct window *own, const struct window *other)
{
	return part_in_doubt(own, own->minors, other->minors, own->minor_cost) +
	       part_in_doubt(own, own->majors, other->majors, own->major_cost);
}

double window_bias(const struct metric *metric, const struct window *a, const struct window *b)
{
	if (!a->iterations || !b->iterations)
		return 0;
	if (metric->field != FIELD_TIME_MS &&
	    fmin(a->collections, b->collections) < WINDOW_FEWEST_COLLECTIONS)
		return INFINITY;

	double share = fmax(side_in_doubt(a, b), side_in_doubt(b, a)) / fmax(a->value, b->value);
	if (isnan(share))
		return 0;
	/* At a share of 1 the whole value is in doubt. The margin allows for rounding. */
	return share < 1 - 1e-9 ? -log1p(-share) : INFINITY;
}
