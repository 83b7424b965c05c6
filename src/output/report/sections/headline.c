/* The first sentences of a report: how much of the time GC took. */
#include <inttypes.h>
#include <math.h>

#include "output/report/sections.h"
#include "runtimes/runtime.h"

static void add_stopped(struct section *section, const struct figures *total)
{
	const char *bound = figures_are_incomplete(total) ? "at least " : "";
	CLEANUP_FREE char *line = NULL;

	sentence_add(&line, "The program was stopped for %s", bound);
	if (isfinite(figures_stopped_share(total)))
		sentence_add(&line,
			     "%s of the time: ", label_percent(figures_stopped_share(total)).text);
	section_heading(section, "%s%s ms, the longest stop %s ms.", line,
			label_ms(total->stopped.within_ns).text,
			label_ms(total->stopped.max_ns).text);
}

static void add_share(struct section *section, const struct figures *total)
{
	const char *bound = figures_are_incomplete(total) ? "at least " : "";
	CLEANUP_FREE char *line = NULL;

	if (!measured(total->all.paused.wall_ns) || (*bound && !total->all.pauses)) {
		section_heading(section, "GC's pause time is unknown.");
		return;
	}
	if (total->all.paused.wall_ns == 0 && total->all.resolution_ns > 1) {
		section_heading(section, "GC took %s ms.",
				label_rounded_ms(0, total->all.resolution_ns).text);
		return;
	}
	if (isfinite(figures_share(total)))
		sentence_add(&line, "GC took %s%s of the time: ", bound,
			     label_percent(figures_share(total)).text);
	else
		sentence_add(&line, "GC took %s", bound);
	sentence_add(&line, "%s ms", label_ms(total->paused_within_ns).text);
	if (measured(total->all.pauses))
		sentence_add(&line, " in %s",
			     label_plural(total->all.pauses, "pause", "pauses").text);
	if (total->paused_within_ns != total->all.paused.wall_ns)
		sentence_add(&line, " (%s ms including their parts outside this time)",
			     label_ms(total->all.paused.wall_ns).text);
	else if (measured(total->all.paused.cpu_ns) &&
		 measured(process_cpu_resolution_ns(&total->process)))
		sentence_add(&line, " (about %" PRId64 " ms of CPU time)",
			     total->all.paused.cpu_ns / NS_PER_MS);
	else if (measured(total->all.paused.cpu_ns))
		sentence_add(
			&line, " (%s ms of CPU time)",
			label_rounded_ms(total->all.paused.cpu_ns, total->all.resolution_ns).text);
	section_heading(section, "%s%s.", line,
			total->process.capabilities & HAS_LOCAL_HEAPS ? ", summed over the Ractors"
								      : "");
}

/* An idle parent counts in the total's time, and so makes its workers' share look smaller. */
static void add_highest_share(struct section *section, const struct summary *summary)
{
	const struct figures *total = summary_total(summary), *highest = total;
	bool some_share_is_higher = false;

	for (size_t i = 0; i < summary_process_count(summary); i++) {
		const struct figures *figures = summary_process(summary, i);
		bool long_lived = figures->elapsed_ns >=
				  total->elapsed_ns / (int64_t)summary_process_count(summary) / 2;
		if (!measured(figures->process.pid))
			continue;
		some_share_is_higher |= figures_share(figures) > figures_share(total);
		if (long_lived && figures_share(figures) > figures_share(highest))
			highest = figures;
	}
	if (highest != total)
		section_paragraph(section,
				  "That is the share over all processes, idle ones included. In "
				  "process %" PRId64 ", GC took %s.",
				  highest->process.pid, label_percent(figures_share(highest)).text);
	else if (some_share_is_higher)
		section_paragraph(section,
				  "That is the share over all processes, idle ones included.");
}

/* A local pause holds up one Ractor, so only a Ractor has a share. */
static void add_costliest_ractor(struct section *section, const struct figures *figures)
{
	const struct ractor_figures *costliest = NULL;

	ARRAY_FOR_EACH(value, figures->ractors.by_id.values) {
		const struct ractor_figures *ractor = *value;

		if (ractor_share(ractor) > 0 &&
		    (!costliest || ractor->held_ns > costliest->held_ns))
			costliest = ractor;
	}
	if (costliest)
		section_paragraph(section,
				  "GC paused Ractor #%" PRId64
				  " the longest: %s%s of that Ractor's time.",
				  costliest->id, figures_are_incomplete(figures) ? "at least " : "",
				  label_percent(ractor_share(costliest)).text);
}

static void build(struct section *section, const struct report_view *view)
{
	if (figures_stops_dominate(view->figures))
		add_stopped(section, view->figures);
	add_share(section, view->figures);
	add_costliest_ractor(section, view->figures);
	if (report_view_has_several(view))
		add_highest_share(section, view->summary);
}

const struct section_builder headline_section = { .build = build };
