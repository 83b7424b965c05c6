#include <math.h>

#include "base/text.h"
#include "compare/files/results_schema.h"

#define MOST_ROUNDS 1000000

struct reading {
	struct results *results;
	const char *side_name;
	int64_t first_round;
};

bool results_file_is(const json_t *root)
{
	return text_equal(json_text_at(root, "kind"), RESULTS_KIND);
}

/* Returns false unless every column has the given length. */
static bool read_row(const json_t *columns, size_t index, size_t count, size_t field_end,
		     double *values)
{
	for (size_t f = 0; f < field_end; f++) {
		const json_t *column = json_object_get(columns, results_field_names[f]);

		if (column && json_array_size(column) != count)
			return false;
		values[f] = json_amount(json_array_get(column, index));
	}
	return true;
}

static bool read_collections(const json_t *columns, struct run *run)
{
	const json_t *iterations = json_object_get(columns, "iteration");
	size_t count = json_array_size(iterations);

	for (size_t i = 0; i < count; i++) {
		struct timed_collection *collection = ARRAY_PUSH(run->collections);
		const char *kind =
			json_string_value(json_array_get(json_object_get(columns, "kind"), i));
		double iteration = json_amount(json_array_get(iterations, i));

		if (!(iteration < (double)run->iterations.count) ||
		    !read_row(columns, i, count, COLLECTION_FIELD_END, collection->values))
			return false;
		collection->iteration = (size_t)iteration;
		for (enum gc_kind k = 0; k < GC_KIND_COUNT; k++)
			if (text_equal(kind, gc_kind_name(k)))
				collection->kind = k;
	}
	return true;
}

static int64_t count_at(const json_t *object, const char *key)
{
	double value = json_amount(json_object_get(object, key));

	return isnan(value) ? UNMEASURED : (int64_t)value;
}

static bool find_names(const struct reading *reading, const json_t *object, size_t *benchmark,
		       size_t *side)
{
	const char *benchmark_name = json_text_at(object, "benchmark");
	const char *side_name = reading->side_name ?: json_text_at(object, "side");

	if (!benchmark_name || !side_name)
		return false;
	*benchmark = results_benchmark(reading->results, benchmark_name);
	*side = strings_find(&reading->results->sides, side_name);
	return *side < reading->results->sides.count;
}

static void read_server(const json_t *object, struct run *run)
{
	run->is_server = json_is_object(object);
	run->server =
		(struct server_figures){ json_amount(json_object_get(object, "requests")),
					 json_amount(json_object_get(object, "request_p50_ms")),
					 json_amount(json_object_get(object, "request_p99_ms")),
					 json_amount(json_object_get(object, "peak_pss_bytes")) };
}

static bool read_run(const struct reading *reading, const json_t *object, struct run *run)
{
	const json_t *columns = json_object_get(object, "iterations");
	size_t count = json_array_size(json_object_get(columns, "time_ms")), index;
	int64_t round = count_at(object, "round"), warmup = count_at(object, "warmup");
	json_t *pool;

	if (!find_names(reading, object, &run->benchmark, &run->side) || !measured(round) ||
	    round > MOST_ROUNDS || !measured(warmup) || (size_t)warmup >= count)
		return false;
	run->round = reading->first_round + round;
	run->warmup = (size_t)warmup;
	run->description = must_strdup(json_text_at(object, "runtime"));
	run->whole_process = json_is_true(json_object_get(object, "whole_process"));
	run->slowed_by_hooks = json_is_true(json_object_get(object, "slowed_by_hooks"));
	run->peak_rss_bytes = json_amount(json_object_get(object, "peak_rss_bytes"));
	run->final_rss_bytes = json_amount(json_object_get(object, "final_rss_bytes"));
	read_server(json_object_get(object, "server"), run);
	if (json_is_object(json_object_get(object, "jit")))
		run->jit_stats = json_incref(json_object_get(object, "jit"));
	for (size_t i = 0; i < count; i++)
		if (!read_row(columns, i, count, FIELD_COUNT, ARRAY_PUSH(run->iterations)->values))
			return false;
	json_array_foreach(json_object_get(object, "pools"), index, pool)
		*ARRAY_PUSH(run->pools) =
			(struct size_pool){ count_at(pool, "slot_bytes"), count_at(pool, "slots"),
					    count_at(pool, "live_slots") };
	return function_times_read(json_object_get(object, "collector_functions"),
				   &run->functions) &&
	       allocation_lines_read(json_object_get(object, "allocation_lines"),
				     &run->allocation_lines) &&
	       read_collections(json_object_get(object, "collections"), run);
}

static struct error *read_runs(const struct reading *reading, const json_t *root)
{
	struct results *results = reading->results;
	size_t index;
	json_t *item;

	json_array_foreach(json_object_get(root, "runs"), index, item) {
		struct run *run = ARRAY_PUSH(results->runs);

		/* Pairing relies on the order of rounds. */
		if (!read_run(reading, item, run) || run->round + 1 < results->round_count)
			return error_new("it is damaged: run %zu is incomplete or out of order",
					 index + 1);
		results->round_count = run->round + 1;
	}
	json_array_foreach(json_object_get(root, "failures"), index, item) {
		struct failure failure;

		if (!find_names(reading, item, &failure.benchmark, &failure.side))
			return error_new("it is damaged: failure %zu names no side", index + 1);
		failure.reason = must_strdup(json_text_at(item, "reason") ?: "");
		failure.stderr_text = must_strdup(json_text_at(item, "stderr") ?: "");
		*ARRAY_PUSH(results->failures) = failure;
	}
	return NULL;
}

static void read_remarks(const json_t *texts, struct strings *list)
{
	size_t index;
	json_t *text;

	json_array_foreach(texts, index, text)
		if (json_is_string(text))
			results_remark(list, "%s", json_string_value(text));
}

struct error *results_file_read(json_t *root, const char *side_name, struct results *results)
{
	const char *checksum = json_text_at(root, "checksum");
	CLEANUP_FREE char *expected = results_checksum(root);
	const json_t *sides = json_object_get(root, "sides");
	int64_t format = count_at(root, "format");
	size_t index;
	json_t *side;

	if (format > RESULTS_FORMAT)
		return error_new(
			"it has format %lld, and this pausewatch reads up to format %d; use "
			"a newer pausewatch",
			(long long)format, RESULTS_FORMAT);
	if (checksum && !text_equal(checksum, expected))
		return error_new("it does not match its checksum, so it was damaged or edited; to "
				 "read it anyway, delete its key \"checksum\"");
	if (!checksum)
		results_remark(&results->notes,
			       "A results file has no checksum: it may have been edited.");
	if (side_name && json_array_size(sides) != 1)
		return error_new("it has %zu sides, but with --vs each file must have exactly one; "
				 "leave --vs out",
				 json_array_size(sides));
	json_array_foreach(sides, index, side)
		results_side(results, side_name ?: json_text_at(side, "name") ?: "",
			     json_text_at(side, "command") ?: "");
	read_remarks(json_object_get(root, "methods"), &results->methods);
	read_remarks(json_object_get(root, "notes"), &results->notes);
	return read_runs(&(struct reading){ results, side_name, results->round_count }, root);
}
