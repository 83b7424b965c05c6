/* The slowest requests, with the pauses inside each. */
#include <inttypes.h>

#include "base/json.h"
#include "output/report/sections.h"

#define SHOWN_PAUSES 2

static const struct process *process_of(const struct report_view *view,
					const struct slow_request *slow)
{
	return &summary_process_with_id(view->summary, slow->request.process)->process;
}

static void add_row(struct table *table, const struct report_view *view,
		    const struct slow_request *slow)
{
	const struct request *request = &slow->request;
	int64_t pid = process_of(view, slow)->pid;
	CLEANUP_FREE char *pauses = NULL;

	for (size_t i = 0; i < SHOWN_PAUSES && slow->longest[i].wall_ns; i++)
		sentence_add(&pauses, "%s%s %s", i ? ", " : "",
			     label_ms(slow->longest[i].wall_ns).text,
			     gc_kind_name(slow->longest[i].kind) ?: "ms");
	table_label(table, label_ms(request->wall_ns));
	table_text(table, request->name);

	struct cell *cell = table_cell(table, "%.3f", (double)request->start_ns / NS_PER_S);
	cell->type = CELL_MOMENT;
	cell->moment.start_ns = request->start_ns;
	cell->moment.wall_ns = request->wall_ns;
	table_cell(table, report_view_has_several(view) && measured(pid) ? "%" PRId64 : "", pid);
	table_label(table, label_ms(slow->costs.suffered_ns));
	table_label(table, label_count(slow->costs.pauses));
	table_text(table, pauses);
}

static void build(struct section *section, const struct report_view *view)
{
	const struct request_report *report = summary_requests(view->summary);

	if (!report)
		return;

	struct table table = table_with(
		"rlrrrrl", "Slowest, ms|request|offset s|pid|GC ms|pauses|the longest, ms");
	ARRAY_FOR_EACH(slow, report->slowest)
		add_row(&table, view, slow);
	section_table(section, &table);
}

static json_t *pauses_json(const struct slow_request *slow)
{
	json_t *array = measured(slow->costs.pauses) ? json_array() : json_null();

	for (size_t i = 0; i < PAUSES_OF_SLOW_REQUEST && slow->longest[i].wall_ns; i++) {
		const struct request_pause *pause = &slow->longest[i];

		json_array_append_new(array, json_pack("{so so so so}", "start_ms",
						       json_ms(pause->start_ns), "wall_ms",
						       json_ms(pause->wall_ns), "kind",
						       json_text(gc_kind_name(pause->kind)),
						       "thread", json_count(pause->thread)));
	}
	return array;
}

static json_t *json(const struct report_view *view)
{
	const struct request_report *report = summary_requests(view->summary);

	if (!report)
		return json_null();

	json_t *array = json_array();
	ARRAY_FOR_EACH(slow, report->slowest) {
		const struct process *process = process_of(view, slow);
		json_t *object = json_object();

		json_put(object, "name", json_text(slow->request.name));
		json_put(object, "wall_ms", json_ms(slow->request.wall_ns));
		json_put(object, "start_ms", json_ms(slow->request.start_ns));
		json_put(object, "time",
			 report_time_json(process->epoch_ns, slow->request.start_ns));
		json_put(object, "pid", json_count(process->pid));
		json_put(object, "thread", json_count(slow->request.thread));
		json_put(object, "gc_suffered_ms", json_ms(slow->costs.suffered_ns));
		json_put(object, "gc_triggered_ms", json_ms(slow->costs.triggered_ns));
		json_put(object, "pauses", json_count(slow->costs.pauses));
		json_put(object, "longest_pauses", pauses_json(slow));
		json_array_append_new(array, object);
	}
	return array;
}

const struct section_builder slowest_requests_section = { .build = build, .json = json };
