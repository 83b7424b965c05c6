#include "compare/files/ruby_bench.h"

#include <math.h>
#include <stdlib.h>

#include "base/text.h"

const char *const ruby_bench_jit_keys[] = { "yjit_stats", "zjit_stats", "zjit_stats_string", NULL };

char *ruby_bench_name_with_ractors(const char *benchmark, const char *count)
{
	return must_format("%s (%s Ractor%s)", benchmark, count, text_equal(count, "1") ? "" : "s");
}

bool ruby_bench_split_name(const char *name, char **benchmark, char **count)
{
	const char *bracket = strrchr(name, '(');

	if (!bracket || bracket == name)
		return false;
	CLEANUP_FREE char *start = must(strndup(name, (size_t)(bracket - name) - 1));
	CLEANUP_FREE char *digits = must(strndup(bracket + 1, strspn(bracket + 1, "0123456789")));
	CLEANUP_FREE char *joined = ruby_bench_name_with_ractors(start, digits);

	if (!*digits || !text_equal(joined, name))
		return false;
	*benchmark = TAKE(start);
	*count = TAKE(digits);
	return true;
}

bool ruby_bench_is(const json_t *root)
{
	return json_is_object(json_object_get(root, "raw_data")) ||
	       json_is_array(json_object_get(root, "bench"));
}

/* The iterations of one benchmark, or of one of its Ractor counts. */
struct series {
	const json_t *seconds;
	const json_t *gc; /* The object that has the gc_* arrays; may be NULL. */
	bool in_ractors;
};

static double value_at(const json_t *result, const char *key, size_t index)
{
	return json_amount(json_array_get(json_object_get(result, key), index));
}

/* NAN if there is no such array. */
static double sum_of(const json_t *result, const char *key)
{
	size_t count = json_array_size(json_object_get(result, key));
	double sum = count ? 0 : NAN;

	for (size_t i = 0; i < count; i++)
		sum += value_at(result, key, i);
	return sum;
}

/* ruby-bench writes 0 where GC.stat has no marking_time or sweeping_time, as before Ruby 3.3. */
static bool has_false_zeros(const json_t *gc)
{
	return sum_of(gc, "gc_marking_time_bench") + sum_of(gc, "gc_sweeping_time_bench") == 0 &&
	       sum_of(gc, "gc_count_bench") != 0;
}

/* Its GC times are CPU time, and it has no other: they stand for both clocks, with a note. */
static struct iteration read_iteration(const struct series *series, bool has_phases, size_t index)
{
	struct iteration iteration = iteration_unmeasured();
	double *values = iteration.values;
	const json_t *phases = has_phases ? series->gc : NULL;

	values[FIELD_TIME_MS] = json_amount(json_array_get(series->seconds, index)) * 1000;
	values[FIELD_COLLECTIONS] = value_at(series->gc, "gc_count_bench", index);
	values[FIELD_MINORS] = value_at(series->gc, "gc_minor_count_bench", index);
	values[FIELD_MAJORS] = value_at(series->gc, "gc_major_count_bench", index);
	for (size_t clock = CLOCK_KIND_WALL; clock <= CLOCK_KIND_CPU; clock++) {
		values[FIELD_MARK_MS + clock] = value_at(phases, "gc_marking_time_bench", index);
		values[FIELD_SWEEP_MS + clock] = value_at(phases, "gc_sweeping_time_bench", index);
		values[FIELD_PAUSE_MS + clock] = values[FIELD_MARK_MS] + values[FIELD_SWEEP_MS];
	}
	/* Ractors can collect at the same moment, so their sum cannot be taken from the time. */
	if (!series->in_ractors)
		iteration_derive(&iteration);
	return iteration;
}

static json_t *jit_stats_of(const json_t *result)
{
	json_auto_t *stats = json_object();

	for (const char *const *key = ruby_bench_jit_keys; *key; key++)
		if (json_object_get(result, *key))
			json_object_set(stats, *key, json_object_get(result, *key));
	return json_object_size(stats) ? TAKE(stats) : NULL;
}

/* Warm-up is not read: it does not count, and some files hold other things under that key. */
static struct error *read_series(const json_t *result, const struct series *series,
				 const char *benchmark, const char *side, struct results *results)
{
	size_t count = json_array_size(series->seconds);
	bool has_phases = !has_false_zeros(series->gc);

	if (!count) {
		results_remark(&results->notes, "%s has no measured iteration of %s.", side,
			       benchmark);
		return NULL;
	}

	struct run *run = ARRAY_PUSH(results->runs);
	run->benchmark = results_benchmark(results, benchmark);
	run->side = results_side(results, side, "");
	run->round = results->round_count;
	run->description = must_strdup(json_text_at(result, "RUBY_DESCRIPTION"));
	run->peak_rss_bytes = json_amount(json_object_get(result, "maxrss"));
	run->final_rss_bytes = json_amount(json_object_get(result, "rss"));
	run->jit_stats = jit_stats_of(result);
	for (size_t i = 0; i < count; i++) {
		*ARRAY_PUSH(run->iterations) = read_iteration(series, has_phases, i);
		if (isnan(run->iterations.items[i].values[FIELD_TIME_MS]))
			return error_new("iteration %zu of %s on %s is not a time", i + 1,
					 benchmark, side);
	}
	if (!has_phases)
		results_remark(
			&results->notes,
			"Mark and sweep times are unknown for %s where ruby-bench wrote only "
			"zeros, as it does before Ruby 3.3. `pausewatch bench` measures them.",
			side);
	else if (json_object_get(series->gc, "gc_marking_time_bench"))
		results_remark(
			&results->notes,
			"ruby-bench's mark and sweep times are CPU time in whole milliseconds an "
			"iteration, with minor and major mixed.");
	return NULL;
}

/* The Ractor harness runs a benchmark with several counts of Ractors, and "bench" mixes them. */
static struct error *read_result(const json_t *result, const char *benchmark, const char *side,
				 struct results *results)
{
	json_t *by_ractors = json_object_get(result, "bench_by_ractors"), *seconds;
	size_t first_run = results->runs.count;
	const char *count;

	if (!json_object_size(by_ractors))
		return read_series(
			result, &(struct series){ json_object_get(result, "bench"), result, false },
			benchmark, side, results);
	json_object_foreach(by_ractors, count, seconds) {
		CLEANUP_FREE char *name = ruby_bench_name_with_ractors(benchmark, count);
		struct series series = {
			.seconds = seconds,
			.gc = json_object_get(json_object_get(result, "gc_by_ractors"), count),
			.in_ractors = !text_equal(count, "0"),
		};
		struct error *err = read_series(result, &series, name, side, results);

		if (err)
			return err;
	}
	/* The peak was read once, after the last count. */
	for (size_t i = first_run; i + 1 < results->runs.count; i++)
		results->runs.items[i].peak_rss_bytes = NAN;
	results->benchmarks_share_processes |= json_object_size(by_ractors) > 1;
	return NULL;
}

struct error *ruby_bench_read(json_t *root, const char *file_name, const char *side_name,
			      struct results *results)
{
	json_t *sides = json_object_get(root, "raw_data"), *benchmarks, *result;
	const char *side, *benchmark;
	struct error *err = NULL;

	if (!sides)
		err = read_result(root, "benchmark", side_name ?: file_name, results);
	if (side_name && json_object_size(sides) > 1)
		return error_new("it has %zu sides, but with --vs each file must have exactly one; "
				 "leave --vs out",
				 json_object_size(sides));
	json_object_foreach(sides, side, benchmarks)
		json_object_foreach(benchmarks, benchmark, result)
			if (!err)
				err = read_result(result, benchmark, side_name ?: side, results);
	results->round_count++;
	return err;
}
