/*
 * A report's page. Each card is inside an element with a data-card attribute. For each process that
 * can be picked there is a <template> with its own cards, which the picker puts in their places.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "base/json.h"
#include "output/html/chart_data.h"
#include "output/html/html.h"
#include "output/html/markup.h"
#include "output/html/page.h"
#include "output/report/sections.h"

/* So many processes can be picked on the page. The others are only in the total. */
#define MOST_LISTED 200

#define DECADE(ns) (ns), 2 * (ns), 5 * (ns)
static const int64_t window_ns[] = {
	DECADE(NS_PER_MS), DECADE(10 * NS_PER_MS), DECADE(100 * NS_PER_MS),
	DECADE(NS_PER_S),  10 * NS_PER_S,
};
const struct utilisation_windows html_windows = { window_ns, ARRAY_SIZE(window_ns) };

struct listing {
	size_t index;
	int64_t weight_ns;
};

static int heaviest_first(const void *left, const void *right)
{
	const struct listing *a = left, *b = right;

	if (a->weight_ns != b->weight_ns)
		return a->weight_ns < b->weight_ns ? 1 : -1;
	return (a->index > b->index) - (a->index < b->index);
}

/* Adds the ids of the first process and of those that were stopped longest. */
static void choose_listed(const struct summary *summary, struct dictionary *listed)
{
	size_t count = summary_process_count(summary);
	CLEANUP_FREE struct listing *ranking = must_calloc(count + 1, sizeof(*ranking));

	for (size_t i = 0; i < count; i++) {
		const struct figures *figures = summary_process(summary, i);
		int64_t ns = measure_max(figures->stopped.total_ns, figures->all.paused.wall_ns);

		ranking[i] = (struct listing){ i, i ? ns : INT64_MAX };
	}
	qsort(ranking, count, sizeof(*ranking), heaviest_first);
	for (size_t i = 0; i < count && i < MOST_LISTED; i++)
		dictionary_add(listed, &summary_process(summary, ranking[i].index)->process.id,
			       sizeof(int64_t), 1);
}

static void print_card(FILE *out, const struct section_row *first, const struct report_view *view)
{
	struct section section = { 0 };
	const struct section_row *row = first;
	bool stays = first->whole_report && first->title && report_view_has_several(view);
	CLEANUP_FREE char *title =
		stays ? must_format("%s (all processes)", first->title) : must_strdup(first->title);

	do
		section_row_build(row++, &section, view);
	while (row->builder && !row->id);
	fprintf(out, "<div data-card=\"%td\">", first - section_rows);
	markup_card(out, first->id, title, &section);
	fputs("</div>", out);
}

static void print_main(FILE *out, const struct summary *summary)
{
	const struct report_view view = { summary, summary_total(summary), true };

	fputs("<main>\n", out);
	for (const struct section_row *row = section_rows; row->builder; row++)
		if (row->id && row->above_charts)
			print_card(out, row, &view);
	fputs("<div id=\"charts\"></div>\n", out);
	for (const struct section_row *row = section_rows; row->builder; row++)
		if (row->id && !row->above_charts)
			print_card(out, row, &view);
	fputs("</main>\n", out);
}

static void print_template(FILE *out, const struct summary *summary, const struct figures *figures)
{
	const struct report_view view = { summary, figures, true };

	fprintf(out, "<template id=\"process-%" PRId64 "\">", figures->process.id);
	for (const struct section_row *row = section_rows; row->builder; row++)
		if (row->id && !row->whole_report)
			print_card(out, row, &view);
	fputs("</template>\n", out);
}

static void print_header(FILE *out, const struct summary *summary)
{
	struct section section = { 0 };

	if (!summary_process_count(summary))
		section_heading(&section, "Nothing was measured");
	report_build_heading(&section, summary);
	if (summary_process_count(summary) > MOST_LISTED)
		section_paragraph(
			&section,
			"You can pick, and see the heaps of, only the %d processes that were "
			"stopped longest.",
			MOST_LISTED);
	page_begin(out, section.blocks.items[0].text);
	fputs("<header>", out);
	markup_section(out, &section, 1);
	fputs("</header>\n", out);
}

/* "label" names the process in a chart, and "choice" in the picker. */
static json_t *process_json(const struct summary *summary, size_t index)
{
	const struct figures *figures = summary_process(summary, index);
	const struct process *process = &figures->process;
	const struct gc_sum *all = &figures->all;
	struct label label = measured(process->pid) ? label_format("pid %" PRId64, process->pid)
						    : label_format("run %zu", index + 1);
	CLEANUP_FREE char *choice = must_strdup(label.text);
	json_t *object = timeline_figures_json(summary, figures);

	if (all->paused.wall_ns > 0)
		sentence_add(&choice, " · paused %s", label_duration(all->paused.wall_ns).text);
	if (process->title)
		sentence_add(&choice, " · %s", process->title);
	json_put(object, "id", json_count(process->id));
	json_put(object, "label", json_text(label.text));
	json_put(object, "choice", json_text(choice));
	return object;
}

void html_print_report(FILE *out, const struct summary *summary,
		       const struct downsample *downsample)
{
	size_t count = summary_process_count(summary);
	CLEANUP(dictionary_deinit) struct dictionary listed = { 0 };
	json_t *processes = json_array();

	print_header(out, summary);
	print_main(out, summary);
	choose_listed(summary, &listed);
	for (size_t i = 0; i < count; i++) {
		const struct figures *figures = summary_process(summary, i);

		if (!dictionary_find(&listed, &figures->process.id, sizeof(int64_t)))
			continue;
		if (count > 1)
			print_template(out, summary, figures);
		json_array_append_new(processes, process_json(summary, i));
	}
	page_end(out, json_pack("{so so so so so}", "processes", processes, "process_count",
				json_count((int64_t)count), "total",
				timeline_figures_json(summary, summary_total(summary)), "timeline",
				timeline_json(downsample, &listed), "profile",
				flame_json(summary_profile(summary))));
}
