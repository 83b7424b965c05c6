#include "output/comparison/ruby_bench.h"

#include <math.h>
#include <stdlib.h>

#include "base/json.h"
#include "base/text.h"
#include "compare/files/ruby_bench.h"
#include "compare/statistics.h"
#include "output/comparison/comparison.h"

/* Its GC times come from GC.stat, and so are CPU time. */
static const struct {
	const char *warmup_key, *key;
	enum iteration_field field;
} gc_arrays[] = {
	{ "gc_marking_time_warmup", "gc_marking_time_bench", FIELD_MARK_CPU_MS },
	{ "gc_sweeping_time_warmup", "gc_sweeping_time_bench", FIELD_SWEEP_CPU_MS },
	{ "gc_count_warmup", "gc_count_bench", FIELD_COLLECTIONS },
	{ "gc_major_count_warmup", "gc_major_count_bench", FIELD_MAJORS },
	{ "gc_minor_count_warmup", "gc_minor_count_bench", FIELD_MINORS },
};

/* Its scripts divide times, so those must be floats, and format counts, which must be integers. */
static json_t *value_json(enum iteration_field field, double value)
{
	if (field == FIELD_TIME_MS)
		return json_real(value / 1000);
	if (field == FIELD_MARK_CPU_MS || field == FIELD_SWEEP_CPU_MS)
		return json_real(value);
	return json_integer((json_int_t)value);
}

/* Its scripts cannot add up a null, so an array with an unknown value is left out. */
static void put_array(json_t *result, const char *key, const struct run_list *runs,
		      enum iteration_field field, bool of_warmup)
{
	json_auto_t *array = json_array();

	for (size_t r = 0; r < (of_warmup ? 1 : runs->count); r++) {
		const struct run *run = runs->items[r];
		size_t end = of_warmup ? run->warmup : run->iterations.count;

		for (size_t i = of_warmup ? 0 : run->warmup; i < end; i++) {
			double value = run->iterations.items[i].values[field];

			if (isnan(value))
				return;
			json_array_append_new(array, value_json(field, value));
		}
	}
	json_object_set(result, key, array);
}

static void put_gc(json_t *result, const struct run_list *runs)
{
	for (size_t i = 0; i < ARRAY_SIZE(gc_arrays); i++) {
		put_array(result, gc_arrays[i].key, runs, gc_arrays[i].field, false);
		if (json_object_get(result, gc_arrays[i].key))
			put_array(result, gc_arrays[i].warmup_key, runs, gc_arrays[i].field, true);
	}
}

static void put_memory(json_t *result, const struct run_list *runs)
{
	struct moments last = { 0 }, peak = { 0 };

	ARRAY_FOR_EACH(run, *runs) {
		moments_add(&last, (*run)->final_rss_bytes);
		moments_add(&peak, (*run)->peak_rss_bytes);
	}
	if (!isnan(last.mean))
		json_put(result, "rss", json_integer((json_int_t)last.mean));
	if (!isnan(peak.mean))
		json_put(result, "maxrss", json_integer((json_int_t)peak.mean));
	put_array(result, "rss_samples", runs, FIELD_RSS_BYTES, false);
}

static json_t *result_json(const struct run_list *runs, const char *command)
{
	const struct run *first = runs->items[0];
	json_t *result = json_object();

	json_put(result, "RUBY_DESCRIPTION", json_text(first->description));
	put_array(result, "warmup", runs, FIELD_TIME_MS, true);
	put_array(result, "bench", runs, FIELD_TIME_MS, false);
	put_memory(result, runs);
	for (const char *const *key = ruby_bench_jit_keys; *key; key++)
		if (json_object_get(first->jit_stats, *key))
			json_object_set(result, *key, json_object_get(first->jit_stats, *key));
	json_put(result, "command_line", json_text(command));
	return result;
}

/* The object under that key, which is added if it is missing. */
static json_t *object_at(json_t *parent, const char *key)
{
	CLEANUP_FREE char *valid = text_valid(key);

	if (!json_object_get(parent, valid))
		json_put(parent, valid, json_object());
	return json_object_get(parent, valid);
}

/* All counts make one result: "bench" joins them, and the rest is the last count's. */
static void add_ractor_count(json_t *result, json_t *part, const char *count,
			     const struct run_list *runs)
{
	json_t *seconds = json_object_get(part, "bench");
	json_t *all = json_incref(json_object_get(result, "bench")) ?: json_array();

	json_array_extend(all, seconds);
	json_object_set(object_at(result, "bench_by_ractors"), count, seconds);
	put_gc(object_at(object_at(result, "gc_by_ractors"), count), runs);
	json_object_update(result, part);
	json_put(result, "bench", all);
	json_put(result, "warmup", json_array());
	json_object_del(result, "rss_samples");
}

static void add_result(json_t *side_results, const struct results *results, size_t benchmark,
		       size_t side)
{
	const char *name = results->benchmarks.items[benchmark];
	CLEANUP(run_list_deinit) struct run_list runs = results_runs_of(results, benchmark, side);

	if (!runs.count)
		return;

	CLEANUP_FREE char *plain_name = NULL;
	CLEANUP_FREE char *count = NULL;
	json_auto_t *part = result_json(&runs, results->commands.items[side]);

	if (ruby_bench_split_name(name, &plain_name, &count)) {
		add_ractor_count(object_at(side_results, plain_name), part, count, &runs);
	} else {
		put_gc(part, &runs);
		json_object_update(object_at(side_results, name), part);
	}
}

json_t *ruby_bench_json(const struct results *results)
{
	json_t *metadata = json_object(), *raw_data = json_object();

	for (size_t side = 0; side < results->sides.count; side++) {
		CLEANUP_FREE char *name = text_valid(results->sides.items[side]);
		json_t *side_results = object_at(raw_data, name);

		json_put(metadata, name,
			 json_text(comparison_side_runtime(results, side)
					   ?: results->commands.items[side]));
		for (size_t benchmark = 0; benchmark < results->benchmarks.count; benchmark++)
			add_result(side_results, results, benchmark, side);
	}
	return json_pack("{so so}", "metadata", metadata, "raw_data", raw_data);
}
