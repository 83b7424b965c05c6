#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/staged_file.h"
#include "compare/files/results_schema.h"

struct error *results_file_check_writable(const char *path)
{
	CLEANUP(staged_file_deinit) struct staged_file trial = { 0 };

	if (file_is_stream(path))
		return error_new("cannot save results in %s, which is not a regular file", path);
	return error_advise(staged_file_open(&trial, path), "name another place with -o");
}

/* An array for each field that anything has. The rows are `stride` bytes apart. */
static json_t *columns_json(const double *first, size_t stride, size_t count, size_t field_end)
{
	json_t *columns = json_object();

	for (size_t f = 0; f < field_end; f++) {
		json_auto_t *column = json_array();
		bool any = false;

		for (size_t i = 0; i < count; i++) {
			double value = ((const double *)((const char *)first + i * stride))[f];

			any |= !isnan(value);
			/* Sums of milliseconds have noise below the nanosecond. */
			json_array_append_new(column, json_number(round(value * 1e6) / 1e6));
		}
		if (any)
			json_object_set(columns, results_field_names[f], column);
	}
	return columns;
}

static json_t *collections_json(const struct run *run)
{
	size_t count = run->collections.count;
	json_t *columns =
		columns_json(count ? run->collections.items->values : NULL,
			     sizeof(struct timed_collection), count, COLLECTION_FIELD_END);
	json_t *iterations = json_array(), *kinds = json_array();

	ARRAY_FOR_EACH(collection, run->collections) {
		json_array_append_new(iterations, json_integer((json_int_t)collection->iteration));
		json_array_append_new(kinds, json_text(gc_kind_name(collection->kind)));
	}
	json_put(columns, "iteration", iterations);
	json_put(columns, "kind", kinds);
	return columns;
}

static json_t *run_json(const struct results *results, const struct run *run)
{
	json_t *object = json_object(), *pools = json_array();
	json_t *lines = allocation_lines_json(&run->allocation_lines);

	ARRAY_FOR_EACH(pool, run->pools)
		json_array_append_new(pools, json_pack("{so so so}", "slot_bytes",
						       json_count(pool->slot_bytes), "slots",
						       json_count(pool->slots), "live_slots",
						       json_count(pool->live_slots)));
	json_put(object, "benchmark", json_text(results->benchmarks.items[run->benchmark]));
	json_put(object, "side", json_text(results->sides.items[run->side]));
	json_put(object, "round", json_integer(run->round));
	json_put(object, "runtime", json_text(run->description));
	json_put(object, "whole_process", json_boolean(run->whole_process));
	json_put(object, "slowed_by_hooks", json_boolean(run->slowed_by_hooks));
	json_put(object, "warmup", json_integer((json_int_t)run->warmup));
	json_put(object, "peak_rss_bytes", json_number(run->peak_rss_bytes));
	json_put(object, "final_rss_bytes", json_number(run->final_rss_bytes));
	if (run->is_server)
		json_put(object, "server",
			 json_pack("{so so so so}", "requests", json_number(run->server.requests),
				   "request_p50_ms", json_number(run->server.request_p50_ms),
				   "request_p99_ms", json_number(run->server.request_p99_ms),
				   "peak_pss_bytes", json_number(run->server.peak_pss_bytes)));
	if (run->jit_stats)
		json_object_set(object, "jit", run->jit_stats);
	json_put(object, "iterations",
		 columns_json(run->iterations.items->values, sizeof(struct iteration),
			      run->iterations.count, FIELD_COUNT));
	json_put(object, "collections", collections_json(run));
	json_put(object, "pools", pools);
	if (lines)
		json_put(object, "allocation_lines", lines);
	if (run->functions.sampled)
		json_put(object, "collector_functions", function_times_json(&run->functions));
	return object;
}

static json_t *results_json(const struct results *results, json_t *setting)
{
	json_t *sides = json_array(), *runs = json_array(), *failures = json_array();

	for (size_t s = 0; s < results->sides.count; s++)
		json_array_append_new(
			sides, json_pack("{so so}", "name", json_text(results->sides.items[s]),
					 "command", json_text(results->commands.items[s])));
	ARRAY_FOR_EACH(run, results->runs)
		json_array_append_new(runs, run_json(results, run));
	ARRAY_FOR_EACH(failure, results->failures)
		json_array_append_new(
			failures,
			json_pack("{so so so so}", "benchmark",
				  json_text(results->benchmarks.items[failure->benchmark]), "side",
				  json_text(results->sides.items[failure->side]), "reason",
				  json_text(failure->reason), "stderr",
				  json_text(failure->stderr_text)));
	return json_pack("{ss si sO so so so so so}", "kind", RESULTS_KIND, "format",
			 RESULTS_FORMAT, "setting", setting, "methods",
			 json_texts(&results->methods), "notes", json_texts(&results->notes),
			 "sides", sides, "failures", failures, "runs", runs);
}

struct error *results_file_write(const char *path, const struct results *results, json_t *setting)
{
	json_auto_t *root = must(results_json(results, setting));
	CLEANUP_FREE char *checksum = results_checksum(root);

	json_put(root, "checksum", json_string(checksum));
	CLEANUP_FREE char *text = must(json_dumps(root, JSON_COMPACT | JSON_REAL_PRECISION(15)));
	return file_replace(path, text, strlen(text), file_default_mode());
}
