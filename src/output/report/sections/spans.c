/* Concurrent phases and allocation stalls. They share a table, and have a JSON key each. */
#include "base/json.h"
#include "output/report/sections.h"

static void add_span_row(struct table *table, const char *name, struct span_figures spans)
{
	if (!spans.count)
		return;
	table_text(table, name);
	table_label(table, label_count(spans.count));
	table_label(table, label_ms(spans.total_ns));
	table_label(table, label_ms(spans.max_ns));
}

static void build(struct section *section, const struct report_view *view)
{
	const struct figures *figures = view->figures;
	struct table table = table_with("lrrr", "Not pauses|count|total ms|max ms");

	add_span_row(&table, "concurrent phases", figures->concurrent);
	add_span_row(&table, "allocation stalls", figures->stalls);
	section_table(section, &table);
}

static json_t *spans_json(const struct span_figures *spans)
{
	if (!spans->count)
		return json_null();
	return json_pack("{so so so}", "count", json_count(spans->count), "total_ms",
			 json_ms(spans->total_ns), "max_ms", json_ms(spans->max_ns));
}

static json_t *concurrent_json(const struct report_view *view)
{
	return spans_json(&view->figures->concurrent);
}

static json_t *stalls_json(const struct report_view *view)
{
	return spans_json(&view->figures->stalls);
}

const struct section_builder concurrent_section = { .build = build, .json = concurrent_json };
const struct section_builder stalls_section = { .json = stalls_json };
