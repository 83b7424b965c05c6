/* The data of a comparison's page: the JSON comparison, and every iteration. */
#include "base/json.h"
#include "output/comparison/comparison.h"
#include "output/html/html.h"
#include "output/html/page.h"

static json_t *field_json(const struct run *run, size_t field)
{
	json_t *values = json_array();

	ARRAY_FOR_EACH(iteration, run->iterations)
		json_array_append_new(values, json_number(iteration->values[field]));
	return values;
}

static json_t *run_json(const struct comparison *comparison, const struct run *run)
{
	size_t clock = comparison->options.clock;
	json_t *object = json_object();

	json_put(object, "benchmark",
		 json_text(comparison_benchmark_name(comparison, run->benchmark)));
	json_put(object, "side", json_count((int64_t)run->side));
	json_put(object, "round", json_count(run->round));
	json_put(object, "warmup", json_count((int64_t)run->warmup));
	json_put(object, "time_ms", field_json(run, FIELD_TIME_MS + clock));
	json_put(object, "pause_ms", field_json(run, FIELD_PAUSE_MS + clock));
	return object;
}

void html_print_comparison(FILE *out, const struct comparison *comparison)
{
	json_t *runs = json_array(), *labels = json_object();

	ARRAY_FOR_EACH(run, comparison->results->runs)
		json_array_append_new(runs, run_json(comparison, run));
	for (size_t m = 0; m < METRIC_COUNT; m++)
		json_put(labels, metrics[m].name, json_string(metrics[m].label));
	page_print(out, json_pack("{so so so}", "comparison", comparison_json(comparison), "runs",
				  runs, "labels", labels));
}
