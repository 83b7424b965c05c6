/* A comparison for programs: JSON and CSV, from the same rows. */
#include "base/json.h"
#include "output/comparison/allocations.h"
#include "output/comparison/comparison.h"
#include "output/comparison/functions.h"
#include "output/format/csv.h"

#define COMPARISON_FORMAT 1

static json_t *row_json(const struct comparison *comparison, const struct comparison_row *row)
{
	const struct strings *sides = &comparison->results->sides;
	json_t *object = json_object();

	json_put(object, "benchmark",
		 json_text(comparison_benchmark_name(comparison, row->benchmark)));
	if (row->side)
		json_put(object, "baseline", json_text(sides->items[0]));
	json_put(object, row->side ? "candidate" : "side", json_text(sides->items[row->side]));
	json_put(object, "metric", json_string(row->metric->name));
	json_put(object, "unit", json_string(row->metric->unit));
	json_put(object, "rounds", json_count((int64_t)row->rounds));
	if (!row->side) {
		json_put(object, "mean", json_number(row->candidate.value));
		json_put(object, "margin", json_number(estimate_margin(row->candidate)));
		return object;
	}
	json_put(object, "baseline_mean", json_number(row->baseline.value));
	json_put(object, "candidate_mean", json_number(row->candidate.value));
	json_put(object, "ratio", json_number(row->ratio.value));
	json_put(object, "low", json_number(row->ratio.low));
	json_put(object, "high", json_number(row->ratio.high));
	json_put(object, "p", json_number(row->ratio.p));
	json_put(object, "p_adjusted", json_number(row->p_adjusted));
	json_put(object, "verdict", json_text(verdict_name(row->verdict)));
	json_put(object, "could_hide", json_number(row->could_hide));
	json_put(object, "rounds_needed", json_count(row->rounds_needed));
	json_put(object, "remark",
		 json_text(row->too_few_collections ? "too few collections"
			   : row->repeated_exactly  ? "repeated exactly"
						    : NULL));
	return object;
}

static json_t *pools_json(const struct results *results)
{
	json_t *array = json_array();

	for (size_t i = 0; i < results->benchmarks.count * results->sides.count; i++) {
		size_t benchmark = i / results->sides.count, side = i % results->sides.count;
		struct size_pool pools[COMPARISON_MOST_POOLS];
		size_t count = comparison_pools(results, benchmark, side, pools);

		for (size_t p = 0; p < count; p++) {
			json_t *object = json_object();

			json_put(object, "benchmark",
				 json_text(results->benchmarks.items[benchmark]));
			json_put(object, "side", json_text(results->sides.items[side]));
			json_put(object, "slot_bytes", json_count(pools[p].slot_bytes));
			json_put(object, "slots", json_count(pools[p].slots));
			json_put(object, "live_slots", json_count(pools[p].live_slots));
			json_array_append_new(array, object);
		}
	}
	return array;
}

json_t *comparison_json(const struct comparison *comparison)
{
	const struct results *results = comparison->results;
	json_t *rows = json_array(), *means = json_array(), *measurements = json_array();
	json_t *sides = json_array(), *failures = json_array();
	CLEANUP(strings_clear) struct strings notes = { 0 };

	ARRAY_FOR_EACH(row, comparison->rows)
		json_array_append_new(!row->side                         ? measurements
				      : row->benchmark == ALL_BENCHMARKS ? means
									 : rows,
				      row_json(comparison, row));
	for (size_t s = 0; s < results->sides.count; s++)
		json_array_append_new(sides,
				      json_pack("{so so so}", "name",
						json_text(results->sides.items[s]), "command",
						json_text(results->commands.items[s]), "runtime",
						json_text(comparison_side_runtime(results, s))));
	ARRAY_FOR_EACH(failure, results->failures)
		json_array_append_new(
			failures,
			json_pack("{so so so}", "benchmark",
				  json_text(results->benchmarks.items[failure->benchmark]), "side",
				  json_text(results->sides.items[failure->side]), "reason",
				  json_text(failure->reason)));
	comparison_notes(comparison, &notes);
	return json_pack("{si ss so so so so so so so so so}", "format", COMPARISON_FORMAT, "clock",
			 comparison->options.clock == CLOCK_KIND_CPU ? "cpu" : "wall", "sides",
			 sides, "comparisons", rows, "geometric_means", means, "measurements",
			 measurements, "heap_pools", pools_json(results), "collector_functions",
			 comparison_functions_json(results), "allocation_changes",
			 comparison_allocations_json(results), "failures", failures, "notes",
			 json_texts(&notes));
}

static void print_csv_row(struct csv *csv, json_t *object, bool headings)
{
	const char *key;
	json_t *value;

	json_object_foreach(object, key, value) {
		if (headings || !json_is_number(value))
			csv_text(csv, headings ? key : json_string_value(value));
		else
			csv_number(csv, json_number_value(value));
	}
	csv_end_row(csv);
}

void comparison_print_csv(FILE *out, const struct comparison *comparison)
{
	struct csv csv = { .out = out };

	ARRAY_FOR_EACH(row, comparison->rows) {
		json_auto_t *object = row_json(comparison, row);

		if (row == comparison->rows.items)
			print_csv_row(&csv, object, true);
		print_csv_row(&csv, object, false);
	}
}
