/* A row for each process, if there are several. */
#include <inttypes.h>

#include "output/report/sections.h"

static void build(struct section *section, const struct report_view *view)
{
	if (!report_view_has_several(view))
		return;

	struct table table = table_with(
		"rrrrrrrrrl", "Pid|started|ran s|GCs|major|missed|paused ms|share|max ms|title");

	for (size_t i = 0; i < summary_process_count(view->summary); i++) {
		const struct figures *figures = summary_process(view->summary, i);
		const struct process *process = &figures->process;
		bool any_missed = summary_total(view->summary)->process.missed_collections > 0;

		table_cell(&table, measured(process->pid) ? "%" PRId64 : "", process->pid);
		table_label(&table, label_time_of_day(process->epoch_ns, process->start_ns));
		if (measured(figures->elapsed_ns))
			table_cell(&table, "%.3f", (double)figures->elapsed_ns / NS_PER_S);
		else
			table_text(&table, process->ending ? LABEL_UNKNOWN : NULL);
		table_label(&table, label_count(figures->all.collections));
		table_label(&table, label_count(figures->kinds[GC_KIND_MAJOR].collections));
		table_label(&table,
			    label_count(any_missed ? process->missed_collections : UNMEASURED));
		table_label(&table, label_ms(figures->all.paused.wall_ns));
		table_label(&table, label_percent(figures_share(figures)));
		table_label(&table, label_ms(figures->all.max_ns));
		table_text(&table, process->title);
	}
	section_table(section, &table);
}

const struct section_builder processes_section = { .build = build };
