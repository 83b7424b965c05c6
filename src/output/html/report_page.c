/*
 * A report's page. <main> has the tabs of all processes together. For each process that can be
 * picked there is a <template> with its own tabs, which the picker puts in their place.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "base/json.h"
#include "output/html/chart_data.h"
#include "output/html/html.h"
#include "output/html/markup.h"
#include "output/html/page.h"
#include "output/html/report_tabs.h"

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

static void print_template(FILE *out, const struct report_page *page, const struct figures *figures)
{
	const struct summary *own = process_summary(page->processes, figures->process.id);
	const struct report_view view = { own ?: page->summary, own ? summary_total(own) : figures,
					  true };

	fprintf(out, "<template id=\"process-%" PRId64 "\">", figures->process.id);
	report_tabs_print(out, &view);
	fputs("</template>\n", out);
}

/* A page is passed on without the command that made it, so it must tell what that left out. */
static void add_slice(struct section *section, const struct report_page *page)
{
	int64_t from_ns = MEASURE_MAX, to_ns = 0;

	if (page->selection->pids.count)
		section_note(section, "This page has only the processes that --pid named.");
	if (!page->selection->since.kind && !page->selection->until.kind)
		return;
	for (size_t i = 0; i < summary_process_count(page->summary); i++) {
		const struct process *process = &summary_process(page->summary, i)->process;

		from_ns = measure_min(from_ns, measure_max(process->start_ns, 0));
		to_ns = measure_max(to_ns,
				    measured(process->end_ns) ? process->end_ns : MEASURE_MAX);
	}
	section_note(section,
		     "This page is a slice of the recording or log, from %s to %s. Its figures "
		     "are of that time alone.",
		     label_duration(from_ns).text,
		     to_ns < MEASURE_MAX ? label_duration(to_ns).text : "its end");
}

static void print_header(FILE *out, const struct report_page *page)
{
	size_t count = summary_process_count(page->summary);
	struct section section = { 0 };

	if (!count)
		section_heading(&section, "Nothing was measured");
	report_build_heading(&section, page->summary);
	if (count > MOST_LISTED)
		section_paragraph(
			&section,
			"You can pick, and see the heaps of, only the %d processes that were "
			"stopped longest.",
			MOST_LISTED);
	if (count)
		add_slice(&section, page);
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
	bool has_pid = measured(process->pid);
	CLEANUP_FREE char *label = has_pid ? must_format("pid %" PRId64, process->pid)
					   : must_format("run %zu", index + 1);
	json_t *object = timeline_figures_json(summary, figures);

	if (!has_pid && process->title)
		sentence_add(&label, " (%s)", basename(process->title));

	CLEANUP_FREE char *choice = must_strdup(label);
	if (figures->all.paused.wall_ns > 0)
		sentence_add(&choice, " · paused %s",
			     label_duration(figures->all.paused.wall_ns).text);
	if (has_pid && process->title)
		sentence_add(&choice, " · %s", process->title);
	json_put(object, "id", json_count(process->id));
	json_put(object, "row", json_count((int64_t)index));
	json_put(object, "label", json_text(label));
	json_put(object, "choice", json_text(choice));
	return object;
}

void html_print_report_page(FILE *out, const struct report_page *page)
{
	const struct summary *summary = page->summary;
	size_t count = summary_process_count(summary);
	CLEANUP(dictionary_deinit) struct dictionary listed = { 0 };
	json_t *processes = json_array();

	print_header(out, page);
	fputs("<main>\n", out);
	report_tabs_print(out, &(struct report_view){ summary, summary_total(summary), true });
	fputs("</main>\n", out);
	choose_listed(summary, &listed);
	for (size_t i = 0; i < count; i++) {
		const struct figures *figures = summary_process(summary, i);

		if (!dictionary_find(&listed, &figures->process.id, sizeof(int64_t)))
			continue;
		if (count > 1)
			print_template(out, page, figures);
		json_array_append_new(processes, process_json(summary, i));
	}
	page_end(out, json_pack("{so so so so so}", "processes", processes, "process_count",
				json_count((int64_t)count), "total",
				timeline_figures_json(summary, summary_total(summary)), "timeline",
				timeline_json(summary, page->downsample, &listed), "profile",
				flame_json(summary, page->processes)));
}
