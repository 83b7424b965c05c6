/* Where the collector's own time goes, from a recording made with --native. */
#include "analysis/profile/collector_functions.h"

#include <math.h>
#include <stdlib.h>

#include "base/json.h"
#include "output/report/sections.h"
#include "runtimes/runtime.h"

#define SHOWN_FUNCTIONS 10
#define DETAILED_FUNCTIONS 40

static int64_t collections_in(const struct report_view *view, enum collector_part part)
{
	return view->figures->kinds[collector_parts[part].kind].collections;
}

static struct table table_by_part(const char *alignment, const char *first, const char *last)
{
	CLEANUP_FREE char *headings = must_strdup(first);

	for (enum collector_part part = 0; part < PART_COUNT; part++)
		sentence_add(&headings, "|%s", collector_parts[part].title);
	sentence_add(&headings, "%s", last);
	return table_with(alignment, headings);
}

static void add_means(struct table *table, const struct report_view *view, const int64_t *ns)
{
	for (enum collector_part part = 0; part < PART_COUNT; part++)
		if (ns[part])
			table_label(table, label_mean_ms(ns[part], collections_in(view, part)));
		else
			table_text(table, NULL);
}

static void add_share(struct table *table, const struct collector_functions *functions, int64_t ns)
{
	table_label(table, label_percent((double)ns / (double)functions->sampled_ns[ALL_PARTS]));
}

static void add_heading(struct section *section, const struct report_view *view,
			const struct collector_functions *functions)
{
	section_heading(section, "The collector's functions: %s, for %s of user CPU time.",
			label_plural(functions->samples, "sample", "samples").text,
			label_duration(functions->sampled_ns[ALL_PARTS]).text);
	section_paragraph(section,
			  "Times are ms in the function itself for each collection, of %s minor "
			  "and %s major.",
			  label_count(collections_in(view, PART_MINOR_MARK)).text,
			  label_count(collections_in(view, PART_MAJOR_MARK)).text);
}

static void add_functions(struct section *section, const struct report_view *view,
			  const struct collector_functions *functions)
{
	struct table table = table_by_part("lrrrrrrl", "Function|self|total",
					   view->details ? "|mostly called by" : "|");
	size_t left = view->details ? DETAILED_FUNCTIONS : SHOWN_FUNCTIONS;

	ARRAY_FOR_EACH(value, functions->by_name.values) {
		const struct collector_function *function = *value;
		const struct collector_caller *caller = function->callers.items;
		bool has_main_caller = view->details && function->callers.count &&
				       caller->total_ns > function->total_ns[ALL_PARTS] / 2;

		if (!left-- || !function->self_ns[ALL_PARTS])
			break;
		table_text(&table, function->name);
		add_share(&table, functions, function->self_ns[ALL_PARTS]);
		add_share(&table, functions, function->total_ns[ALL_PARTS]);
		add_means(&table, view, function->self_ns);
		table_text(&table, has_main_caller ? caller->function->name : NULL);
	}
	table_text(&table, "all functions");
	table_text(&table, NULL);
	table_text(&table, NULL);
	add_means(&table, view, functions->sampled_ns);
	table_text(&table, NULL);
	section_table(section, &table);
}

/* The runtime's list is in the order in which the collector works. */
static void add_steps(struct section *section, const struct report_view *view,
		      const struct collector_functions *functions)
{
	const struct collector_step *step = runtime_of(&view->figures->process)->collector_steps;
	struct table table = table_by_part("lrrrrr", "With its callees|total", "");

	for (; step && step->function; step++) {
		const struct collector_function *function = dictionary_find(
			&functions->by_name, step->function, strlen(step->function) + 1);

		if (!function || (!view->details && function->total_ns[ALL_PARTS] <
							    functions->sampled_ns[ALL_PARTS] / 100))
			continue;
		table_cell(&table, "%s (%s)", step->work, function->name);
		add_share(&table, functions, function->total_ns[ALL_PARTS]);
		add_means(&table, view, function->total_ns);
	}
	section_table(section, &table);
}

static void build(struct section *section, const struct report_view *view)
{
	CLEANUP(collector_functions_deinit)
	struct collector_functions functions =
		collector_functions_of(summary_profile(view->summary));

	if (!functions.sampled_ns[ALL_PARTS])
		return;
	add_heading(section, view, &functions);
	add_functions(section, view, &functions);
	add_steps(section, view, &functions);
}

static json_t *function_json(const struct report_view *view,
			     const struct collector_function *function)
{
	json_t *parts = json_object(), *callers = json_array();

	for (enum collector_part part = 0; part < PART_COUNT; part++) {
		int64_t collections = collections_in(view, part);

		json_put(parts, collector_parts[part].key,
			 json_pack("{so so}", "self",
				   report_mean_ms_json(function->self_ns[part], collections),
				   "total",
				   report_mean_ms_json(function->total_ns[part], collections)));
	}
	ARRAY_FOR_EACH(caller, function->callers)
		json_array_append_new(callers, json_pack("{so so}", "name",
							 json_text(caller->function->name), "total",
							 json_ms(caller->total_ns)));
	return json_pack("{so so so so so}", "name", json_text(function->name), "self",
			 json_ms(function->self_ns[ALL_PARTS]), "total",
			 json_ms(function->total_ns[ALL_PARTS]), "per_collection", parts, "callers",
			 callers);
}

static json_t *json(const struct report_view *view)
{
	CLEANUP(collector_functions_deinit)
	struct collector_functions functions =
		collector_functions_of(summary_profile(view->summary));
	json_t *array = functions.sampled_ns[ALL_PARTS] ? json_array() : json_null();

	ARRAY_FOR_EACH(function, functions.by_name.values)
		json_array_append_new(array, function_json(view, *function));
	return array;
}

const struct section_builder collector_functions_section = { .build = build, .json = json };
