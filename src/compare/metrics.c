#include "compare/metrics.h"

#include <math.h>
#include <string.h>

// clang-format off
const struct metric metrics[METRIC_COUNT] = {
	{ "time", "time ms", "ms", PER_ITERATION, FIELD_TIME_MS, true, false },
	{ "time_without_gc", "time without GC ms", "ms", PER_ITERATION, FIELD_WITHOUT_GC_MS, true, false },
	{ "mark_per_minor", "mark ms/minor", "ms", PER_MINOR, FIELD_MARK_MS, true, false },
	{ "mark_per_major", "mark ms/major", "ms", PER_MAJOR, FIELD_MARK_MS, true, false },
	{ "sweep_per_minor", "sweep ms/minor", "ms", PER_MINOR, FIELD_SWEEP_MS, true, false },
	{ "sweep_per_major", "sweep ms/major", "ms", PER_MAJOR, FIELD_SWEEP_MS, true, false },
	{ "pause_per_minor", "pause ms/minor", "ms", PER_MINOR, FIELD_PAUSE_MS, true, true },
	{ "pause_per_major", "pause ms/major", "ms", PER_MAJOR, FIELD_PAUSE_MS, true, true },
	{ "mark_per_collection", "mark ms/GC", "ms", PER_COLLECTION, FIELD_MARK_MS, true, true },
	{ "sweep_per_collection", "sweep ms/GC", "ms", PER_COLLECTION, FIELD_SWEEP_MS, true, true },
	{ "mark_per_iteration", "mark ms/iter", "ms", PER_ITERATION, FIELD_MARK_MS, true, false },
	{ "sweep_per_iteration", "sweep ms/iter", "ms", PER_ITERATION, FIELD_SWEEP_MS, true, false },
	{ "pause_per_iteration", "pause ms/iter", "ms", PER_ITERATION, FIELD_PAUSE_MS, true, true },
	{ "longest_pause", "longest pause ms", "ms", PER_ITERATION, FIELD_LONGEST_PAUSE_MS, true, false },
	{ "collections_per_iteration", "collections/iter", "count", PER_ITERATION, FIELD_COLLECTIONS, false, false },
	{ "majors_per_iteration", "majors/iter", "count", PER_ITERATION, FIELD_MAJORS, false, false },
	{ "allocations", "objects/iter", "count", PER_ITERATION, FIELD_OBJECTS, false, false },
	{ "allocated_bytes", "bytes/iter", "bytes", PER_ITERATION, FIELD_ALLOCATED_BYTES, false, false },
	{ "copied_bytes", "bytes copied/iter", "bytes", PER_ITERATION, FIELD_COPIED_BYTES, false, false },
	{ "max_residency", "max residency bytes", "bytes", PER_ITERATION, FIELD_MAX_RESIDENCY_BYTES, false, false },
	{ "peak_rss", "peak RSS MiB", "MiB", PER_PROCESS, FIELD_RSS_BYTES, false, false },
	{ "peak_pss", "peak PSS MiB", "MiB", PER_PROCESS, FIELD_PSS_BYTES, false, false },
	{ "request_p50", "request p50 ms", "ms", PER_PROCESS, FIELD_REQUEST_P50_MS, false, false },
	{ "request_p99", "request p99 ms", "ms", PER_PROCESS, FIELD_REQUEST_P99_MS, false, false },
	{ "marked_per_minor", "marked/minor", "count", PER_MINOR, FIELD_MARKED_OBJECTS, false, false },
	{ "marked_per_major", "marked/major", "count", PER_MAJOR, FIELD_MARKED_OBJECTS, false, false },
	{ "promoted_per_minor", "promoted/minor", "count", PER_MINOR, FIELD_PROMOTED_OBJECTS, false, false },
	{ "remembered_per_minor", "remembered/minor", "count", PER_MINOR, FIELD_REMEMBERED_OBJECTS, false, false },
	{ "minor_mark_per_object", "minor mark ns/object", "ns", PER_MINOR, FIELD_OBJECT_MARK_NS, true, false },
	{ "major_mark_per_object", "major mark ns/object", "ns", PER_MAJOR, FIELD_OBJECT_MARK_NS, true, false },
};
// clang-format on
_Static_assert(METRIC_COUNT <= 64, "a metric_set has a bit for each");

metric_set metric_bit(const struct metric *metric)
{
	return (metric_set)1 << (metric - metrics);
}

const struct metric *metric_named(const char *name)
{
	for (size_t m = 0; m < METRIC_COUNT; m++)
		if (!strcmp(metrics[m].name, name))
			return &metrics[m];
	return NULL;
}

bool metric_is_of_work(const struct metric *metric)
{
	return metric->field >= FIELD_MARKED_OBJECTS && metric->field < COLLECTION_FIELD_END;
}

double run_mean(const struct run *run, size_t field, size_t first, size_t end)
{
	double sum = 0;

	for (size_t i = first; i < end; i++)
		sum += run->iterations.items[i].values[field];
	return first < end ? sum / (double)(end - first) : NAN;
}

double run_measured_sum(const struct run *run, size_t field)
{
	double sum = 0;

	for (size_t i = run->warmup; i < run->iterations.count; i++)
		sum += run->iterations.items[i].values[field];
	return sum;
}

static size_t field_of(const struct metric *metric, enum clock_kind clock)
{
	return metric->field + (metric->follows_clock ? clock : 0);
}

double run_collection_mean(const struct run *run, enum gc_kind kind, size_t field)
{
	bool per_object = field == FIELD_OBJECT_MARK_NS || field == FIELD_OBJECT_MARK_CPU_NS;
	double sum = 0, count = 0;

	ARRAY_FOR_EACH(collection, run->collections) {
		if (collection->iteration >= run->warmup && collection->kind == kind &&
		    !isnan(collection->values[field])) {
			double weight = per_object ? collection->values[FIELD_MARKED_OBJECTS] : 1;

			sum += collection->values[field] * weight;
			count += weight;
		}
	}
	return count ? sum / count : NAN;
}

static double figure_of_run(const struct run *run, size_t field)
{
	if (field == FIELD_RSS_BYTES)
		return run->peak_rss_bytes / (1 << 20);
	if (!run->is_server)
		return NAN;
	if (field == FIELD_PSS_BYTES)
		return run->server.peak_pss_bytes / (1 << 20);
	return field == FIELD_REQUEST_P50_MS ? run->server.request_p50_ms
					     : run->server.request_p99_ms;
}

double metric_value(const struct metric *metric, const struct run *run, enum clock_kind clock)
{
	size_t field = field_of(metric, clock);

	if (metric->basis == PER_PROCESS)
		return figure_of_run(run, field);
	if (metric->basis == PER_ITERATION)
		return run_mean(run, field, run->warmup, run->iterations.count);
	if (metric->basis == PER_COLLECTION) {
		double collections = run_measured_sum(run, FIELD_COLLECTIONS);

		return collections > 0 ? run_measured_sum(run, field) / collections : NAN;
	}
	return run_collection_mean(run, metric->basis == PER_MINOR ? GC_KIND_MINOR : GC_KIND_MAJOR,
				   field);
}

bool metric_is_measurable(const struct metric *metric, const struct run *run, enum clock_kind clock)
{
	if (!isnan(metric_value(metric, run, clock)))
		return true;
	/* The kind was counted, and none ran. */
	return (metric->basis == PER_MINOR || metric->basis == PER_MAJOR) &&
	       !isnan(run_mean(run, field_of(metric, clock), run->warmup, run->iterations.count)) &&
	       run_mean(run, metric->basis == PER_MINOR ? FIELD_MINORS : FIELD_MAJORS, run->warmup,
			run->iterations.count) == 0;
}
