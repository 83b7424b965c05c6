#include "bench/ruby_bench.h"

#include <math.h>

bool ruby_bench_is(const json_t *root)
{
	return json_is_object(json_object_get(root, "raw_data")) ||
	       json_is_array(json_object_get(root, "bench"));
}

static double value_at(const json_t *result, const char *key, size_t index)
{
	return json_amount(json_array_get(json_object_get(result, key), index));
}

/* Its GC times are CPU time, and it has no other: they stand for both clocks, with a note. */
static struct iteration read_iteration(const json_t *result, size_t index)
{
	struct iteration iteration = iteration_unmeasured();
	double *values = iteration.values;

	values[FIELD_TIME_MS] = value_at(result, "bench", index) * 1000;
	values[FIELD_COLLECTIONS] = value_at(result, "gc_count_bench", index);
	values[FIELD_MINORS] = value_at(result, "gc_minor_count_bench", index);
	values[FIELD_MAJORS] = value_at(result, "gc_major_count_bench", index);
	for (size_t clock = CLOCK_KIND_WALL; clock <= CLOCK_KIND_CPU; clock++) {
		values[FIELD_MARK_MS + clock] = value_at(result, "gc_marking_time_bench", index);
		values[FIELD_SWEEP_MS + clock] = value_at(result, "gc_sweeping_time_bench", index);
		values[FIELD_PAUSE_MS + clock] = values[FIELD_MARK_MS] + values[FIELD_SWEEP_MS];
	}
	iteration_derive(&iteration);
	return iteration;
}

/* Warm-up is not read: it does not count, and some files hold other things under that key. */
static struct error *read_result(const json_t *result, const char *benchmark, const char *side,
				 struct results *results)
{
	size_t count = json_array_size(json_object_get(result, "bench"));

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
	for (size_t i = 0; i < count; i++) {
		*ARRAY_PUSH(run->iterations) = read_iteration(result, i);
		if (isnan(run->iterations.items[i].values[FIELD_TIME_MS]))
			return error_new("iteration %zu of %s on %s is not a time", i + 1,
					 benchmark, side);
	}
	if (json_object_get(result, "gc_marking_time_bench"))
		results_remark(
			&results->notes,
			"ruby-bench's mark and sweep times are CPU time in whole milliseconds an "
			"iteration, with minor and major mixed.");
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
		return error_new("it has %zu sides, and a file in a set has one; leave --vs out",
				 json_object_size(sides));
	json_object_foreach(sides, side, benchmarks)
		json_object_foreach(benchmarks, benchmark, result)
			if (!err)
				err = read_result(result, benchmark, side_name ?: side, results);
	results->round_count++;
	return err;
}
