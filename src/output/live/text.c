#include "output/live/live.h"
#include "output/report/report.h"

void live_print_interval(FILE *out, struct live_interval interval, struct label time_of_day)
{
	CLEANUP_FREE char *line = must_format("%.8s  ", time_of_day.text);

	if (interval.processes)
		sentence_add(&line, "%5s collections  GC %6s  longest pause %6s ms  heap %10s",
			     label_count(interval.collections).text,
			     label_percent(interval.share).text, label_ms(interval.longest_ns).text,
			     label_bytes(interval.heap_bytes).text);
	else
		sentence_add(&line, "waiting for a runtime to start or wake");
	/* Forked workers share pages, which a sum of RSS would count in each of them. */
	enum gauge size = interval.processes > 1 ? GAUGE_PSS : GAUGE_RSS;
	if (measured(interval.memory.of[size]))
		sentence_add(&line, "  %s %10s", size == GAUGE_PSS ? "PSS" : "RSS",
			     label_bytes(interval.memory.of[size]).text);
	if (interval.processes > 1)
		sentence_add(&line, "  in %zu processes", interval.processes);
	fprintf(out, "%s\n", line);
}

static void add_figures(struct section *section, const struct live_totals *totals)
{
	struct live_pauses all = live_totals_all_pauses(totals);
	int64_t collections = 0;

	ARRAY_FOR_EACH(cause, totals->causes)
		collections += cause->sum.collections;
	if (totals->safepoint_ns)
		section_heading(section,
				"The JVM was stopped for %s ms in safepoints, the longest %s ms.",
				label_ms(totals->safepoint_ns).text,
				label_ms(totals->longest_safepoint_ns).text);
	if (!all.expected || (!all.sum.pauses && totals->hiding_processes)) {
		section_heading(section, "GC's pause time is unknown.");
		return;
	}
	section_heading(section, "GC took %s ms: %s and %s, in %s.",
			label_ms(all.sum.paused.wall_ns).text,
			label_plural(collections, "collection", "collections").text,
			label_plural(all.sum.pauses, "pause", "pauses").text,
			label_plural(totals->process_count, "process", "processes").text);
	if (all.sum.pauses)
		section_item(section,
			     "Pauses, from a histogram since nothing was recorded: p50 at most %s "
			     "ms, p99 at most %s ms, max %s ms.",
			     label_ms(live_pauses_bound(&all, 0.5)).text,
			     label_ms(live_pauses_bound(&all, 0.99)).text,
			     label_ms(all.sum.max_ns).text);
	if (totals->missed_collections || totals->dropped_events)
		section_item(
			section, "MISSED: %s. DROPPED: %s. Times and counts are lower bounds.",
			label_plural(totals->missed_collections, "collection", "collections").text,
			label_plural(totals->dropped_events, "event", "events").text);
	if (totals->hiding_processes)
		section_item(section,
			     "In %s, Ractors hid collections or the wait for them. Times and "
			     "counts are lower bounds.",
			     label_plural(totals->hiding_processes, "process", "processes").text);
}

static void build_summary(struct section *section, const struct live_totals *totals)
{
	if (totals->process_count)
		add_figures(section, totals);
	else
		section_paragraph(
			section,
			"No supported runtime showed up, so nothing was measured. pausewatch "
			"records CRuby from 3.1, JVMs from JDK 9, and GHC programs.");
	ARRAY_FOR_EACH(note, totals->notes)
		section_item(section, "%s", *note);
	if (totals->notes_left_out)
		section_item(section, "%s left out; a recording would keep them.",
			     label_plural(totals->notes_left_out, "more note is", "more notes are")
				     .text);
}

void live_print_summary(struct document *document, const struct live_totals *totals)
{
	struct gc_sum all = live_totals_all_pauses(totals).sum;
	struct section section = { 0 };

	build_summary(&section, totals);
	document_print(document, &section);
	if (totals->knows_phases)
		report_print_phase_totals(document->out, all.mark.wall_ns, all.sweep.wall_ns);
}
