/* The longest pauses, with their times and causes. */
#include <inttypes.h>

#include "base/json.h"
#include "output/report/sections.h"
#include "runtimes/runtime.h"

#define SHOWN_PAUSES 5

static const char *phase_words(const struct pause *pause)
{
	if (pause->name)
		return pause->name;
	if (pause->scope == GC_SCOPE_GLOBAL && !measured(pause->mark.wall_ns))
		return NULL;
	if (pause->mark.wall_ns > 0)
		return pause->sweep.wall_ns > 0 ? "mark, sweep" : "mark";
	return pause->sweep.wall_ns > 0 ? "sweep" : NULL;
}

static void add_offset(struct table *table, const struct pause *pause)
{
	if (!measured(pause->start_ns)) {
		table_text(table, NULL);
		return;
	}

	struct cell *cell = table_cell(table, "%.3f", (double)pause->start_ns / NS_PER_S);
	cell->type = CELL_MOMENT;
	cell->moment.start_ns = pause->start_ns;
	cell->moment.wall_ns = pause->paused.wall_ns;
}

static void build(struct section *section, const struct report_view *view)
{
	const struct figures *figures = view->figures;
	struct table table = table_with(
		"rrrrrrrlll", "Longest, ms|CPU ms|time|offset s|pid|Ractor|GC|kind|phase|cause");

	for (size_t i = 0; i < figures->longest.count && (view->details || i < SHOWN_PAUSES); i++) {
		const struct long_pause *entry = &figures->longest.items[i];
		const struct pause *pause = &entry->pause;
		const struct process *process =
			&summary_process_with_id(view->summary, pause->process)->process;

		table_label(&table, label_ms(pause->paused.wall_ns));
		table_label(&table,
			    label_ms(view->details && pause->paused.cpu_ns ? pause->paused.cpu_ns
									   : UNMEASURED));
		table_label(&table, label_time_of_day(entry->epoch_ns, pause->start_ns));
		add_offset(&table, pause);
		table_cell(&table,
			   report_view_has_several(view) && measured(entry->pid) ? "%" PRId64 : "",
			   entry->pid);
		table_cell(&table,
			   process->capabilities & HAS_RACTORS && measured(pause->ractor)
				   ? "#%" PRId64
				   : "",
			   pause->ractor);
		table_cell(&table, measured(entry->number) ? "%" PRId64 : "", entry->number);
		table_text(&table,
			   pause->scope == GC_SCOPE_GLOBAL ? "global" : gc_kind_name(pause->kind));
		table_text(&table, phase_words(pause));
		table_text(&table,
			   entry->cause ? cause_explain(process, entry->cause).words : NULL);
	}
	section_table(section, &table);
}

static json_t *json(const struct report_view *view)
{
	const struct figures *figures = view->figures;
	json_t *array = json_array();

	ARRAY_FOR_EACH(entry, figures->longest) {
		json_t *object = json_object();

		json_put(object, "wall_ms", json_ms(entry->pause.paused.wall_ns));
		json_put(object, "cpu_ms", json_ms(entry->pause.paused.cpu_ns));
		json_put(object, "start_ms", json_ms(entry->pause.start_ns));
		json_put(object, "time", report_time_json(entry->epoch_ns, entry->pause.start_ns));
		json_put(object, "pid", json_count(entry->pid));
		json_put(object, "name", json_text(entry->name));
		json_put(object, "thread", json_count(entry->pause.thread));
		json_put(object, "ractor", json_count(entry->pause.ractor));
		json_put(object, "scope", json_text(gc_scope_name(entry->pause.scope)));
		json_put(object, "collection", json_count(entry->number));
		json_put(object, "kind", json_text(gc_kind_name(entry->pause.kind)));
		json_put(object, "cause", json_text(entry->cause));
		json_array_append_new(array, object);
	}
	return array;
}

const struct section_builder longest_section = { .build = build, .json = json };
