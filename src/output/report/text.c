#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "output/format/label.h"
#include "output/format/table.h"
#include "output/profile/profile.h"
#include "output/report/report.h"
#include "runtimes/runtime.h"

#define SHOWN_CAUSES 6
#define SHOWN_PAUSES 5
#define BAR_WIDTH 40

static void print_heading(struct document *document, const struct summary *summary)
{
	const struct figures *total = summary_total(summary);
	const struct process *process = &total->process;
	const char *title = summary_process(summary, 0)->process.title;
	CLEANUP_FREE char *short_title = text_shortened(title ? title : "(no title)", 90);
	CLEANUP_FREE char *line = NULL;
	size_t count = summary_process_count(summary);

	document_title(document, "%s", short_title);
	sentence_add(&line, "%s", process->runtime ? process->runtime : "Several runtimes");
	if (process->runtime && process->version)
		sentence_add(&line, " %s", process->version);
	if (count > 1)
		sentence_add(&line, ", %zu processes", count);
	else if (measured(process->pid))
		sentence_add(&line, ", pid %" PRId64, process->pid);
	if (measured(process->epoch_ns) && measured(process->start_ns))
		sentence_add(&line, ", from %s",
			     label_date(process->epoch_ns, process->start_ns).text);
	if (measured(total->elapsed_ns))
		sentence_add(&line, ", %s%s", label_duration(total->elapsed_ns).text,
			     count > 1 ? " added together" : " long");
	else if (total->least_elapsed_ns > 0)
		sentence_add(&line, ", at least %s%s", label_duration(total->least_elapsed_ns).text,
			     count > 1 ? " added together" : " long");
	document_paragraph(document, "%s.", line);
}

static void print_share(struct document *document, const struct figures *total)
{
	const char *bound = figures_are_incomplete(total) ? "at least " : "";
	CLEANUP_FREE char *line = NULL;

	if (!measured(total->all.paused.wall_ns) || (*bound && !total->all.pauses)) {
		document_title(document, "GC's pause time is unknown.");
		return;
	}
	if (total->all.paused.wall_ns == 0 && total->all.resolution_ns > 1) {
		document_title(document, "GC took %s ms.",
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
		sentence_add(&line, " (%s ms with their parts outside it)",
			     label_ms(total->all.paused.wall_ns).text);
	else if (measured(total->all.paused.cpu_ns) &&
		 measured(process_cpu_resolution_ns(&total->process)))
		sentence_add(&line, " (about %" PRId64 " ms of CPU time)",
			     total->all.paused.cpu_ns / NS_PER_MS);
	else if (measured(total->all.paused.cpu_ns))
		sentence_add(
			&line, " (%s ms of CPU time)",
			label_rounded_ms(total->all.paused.cpu_ns, total->all.resolution_ns).text);
	document_title(document, "%s.", line);
}

/* An idle parent counts in the total's time, and so makes its workers' share look smaller. */
static void print_highest_share(struct document *document, const struct summary *summary)
{
	const struct figures *total = summary_total(summary), *highest = total;

	for (size_t i = 0; i < summary_process_count(summary); i++) {
		const struct figures *figures = summary_process(summary, i);
		bool long_lived = figures->elapsed_ns >=
				  total->elapsed_ns / (int64_t)summary_process_count(summary) / 2;
		if (long_lived && measured(figures->process.pid) &&
		    figures_share(figures) > figures_share(highest))
			highest = figures;
	}
	if (highest != total)
		document_paragraph(document,
				   "That is over all processes, idle ones too. In process %" PRId64
				   " it took %s.",
				   highest->process.pid,
				   label_percent(figures_share(highest)).text);
}

static void add_kind_row(struct table *table, const char *name, const struct gc_sum *kind)
{
	bool phases = measured(kind->mark.wall_ns);

	table_text(table, name);
	table_label(table, label_count(kind->collections));
	table_label(table, label_ms(kind->mark.wall_ns));
	table_label(table,
		    label_mean_ms(kind->counted_mark_ns, phases ? kind->collections : UNMEASURED));
	table_label(table, label_ms(kind->sweep.wall_ns));
	table_label(table,
		    label_mean_ms(kind->counted_sweep_ns, phases ? kind->collections : UNMEASURED));
	table_label(table, label_count(kind->pauses));
	table_label(table,
		    label_rounded_ms(kind->paused.wall_ns, kind->pauses ? kind->resolution_ns : 0));
	table_label(table, label_mean_ms(kind->paused.wall_ns ?: UNMEASURED, kind->pauses));
}

static void print_kinds(struct document *document, const struct figures *total)
{
	if (!measured(total->all.collections) && !measured(total->all.pauses) &&
	    !measured(total->all.paused.wall_ns))
		return;

	struct table table = table_with("lrrrrrrrr", "Wall ms|collections|mark|mark/GC|sweep|"
						     "sweep/GC|pauses|paused|paused/pause");
	const struct gc_sum *other = &total->kinds[GC_KIND_UNKNOWN];

	if (total->process.capabilities & SEES_KINDS) {
		add_kind_row(&table, "minor", &total->kinds[GC_KIND_MINOR]);
		add_kind_row(&table, "major", &total->kinds[GC_KIND_MAJOR]);
		if (other->collections > 0 || other->pauses > 0)
			add_kind_row(&table, "other", other);
	}
	if (total->kinds[GC_KIND_SYNC].pauses > 0)
		add_kind_row(&table, "sync", &total->kinds[GC_KIND_SYNC]);
	add_kind_row(&table, "all", &total->all);
	table_print(document, &table);
}

static void add_span_row(struct table *table, const char *name, struct span_figures spans)
{
	if (!spans.count)
		return;
	table_text(table, name);
	table_label(table, label_count(spans.count));
	table_label(table, label_ms(spans.total_ns));
	table_label(table, label_ms(spans.max_ns));
}

static void print_spans(struct document *document, const struct figures *total)
{
	struct table table = table_with("lrrr", "Not pauses|count|total ms|max ms");

	add_span_row(&table, "concurrent phases", total->concurrent);
	add_span_row(&table, "allocation stalls", total->stalls);
	table_print(document, &table);
}

static void add_bar(struct table *table, const char *range, int64_t count, int64_t most,
		    bool markdown)
{
	CLEANUP_FREE char *bar = NULL;

	for (int64_t i = 0; i * most < count * BAR_WIDTH; i++)
		sentence_add(&bar, "%s", markdown ? "█" : "#");
	table_text(table, range);
	table_label(table, label_count(count));
	table_text(table, bar);
}

/* No pause takes no time: a 0 is a log's rounding. */
static struct label pause_length(int64_t ns)
{
	struct label label = { "logged as 0" };

	if (ns)
		snprintf(label.text, sizeof(label.text), "%.40s ms", label_ms(ns).text);
	return label;
}

static void print_histogram(struct document *document, const struct figures *total)
{
	static const char *const ranges[HISTOGRAM_BUCKETS] = {
		"under 0.01 ms", "0.01 to 0.1 ms", "0.1 to 1 ms",  "1 to 10 ms",
		"10 to 100 ms",  "0.1 to 1 s",     "1 s and over",
	};
	struct table table = table_with("lrl", "Pause length|pauses|");
	size_t first = HISTOGRAM_BUCKETS, last = 0;
	int64_t most = total->rounded_to_zero;

	for (size_t b = 0; b < HISTOGRAM_BUCKETS; b++) {
		if (!total->histogram[b])
			continue;
		first = b < first ? b : first;
		last = b;
		most = measure_max(most, total->histogram[b]);
	}
	if (total->rounded_to_zero)
		add_bar(&table, "logged as 0", total->rounded_to_zero, most, document->markdown);
	for (size_t b = first; b <= last; b++)
		add_bar(&table, ranges[b], total->histogram[b], most, document->markdown);
	table_print(document, &table);
}

static void print_spread(struct document *document, const struct summary *summary)
{
	const struct figures *total = summary_total(summary);
	const struct gc_sum *all = &total->all;
	struct utilisation_windows windows = summary_windows(summary);
	CLEANUP_FREE char *line = NULL;

	if (measured(total->percentiles.p50_ns))
		document_item(document, "Pauses: p50 %s, p90 %s, p99 %s, max %s.",
			      pause_length(total->percentiles.p50_ns).text,
			      pause_length(total->percentiles.p90_ns).text,
			      pause_length(total->percentiles.p99_ns).text,
			      pause_length(all->max_ns).text);
	else if (all->max_ns > 0)
		document_item(document, "Longest pause: %s.", pause_length(all->max_ns).text);
	if (!figures_stops_dominate(total))
		report_print_stopped_item(document, total);
	if (!measured(total->percentiles.p50_ns) && !total->safepoints.all.count)
		return;
	for (size_t w = 0; w < windows.count; w++)
		if (isfinite(total->utilisation[w]))
			sentence_add(&line, "%s%s of %g ms", line ? ", " : "",
				     label_percent(total->utilisation[w]).text,
				     (double)windows.ns[w] / NS_PER_MS);
	if (line)
		document_item(document, "Minimum mutator utilisation: %s%s.",
			      figures_are_incomplete(total) ? "at most " : "", line);
}

static bool knows_causes(const struct figures *total)
{
	ARRAY_FOR_EACH(cause, total->causes)
		if (cause->cause)
			return true;
	return false;
}

static void print_causes(struct document *document, const struct summary *summary)
{
	const struct figures *total = summary_total(summary);
	struct table table = table_with("llrrl", "Cause|kind|count|paused ms|governed by");
	struct cause_figures rest = { .paused_ns = UNMEASURED };

	table.uncut = true;
	ARRAY_FOR_EACH(cause, total->causes) {
		CLEANUP_FREE char *setting = NULL;

		if (cause >= total->causes.items + SHOWN_CAUSES) {
			rest.collections += cause->collections;
			measure_add(&rest.paused_ns, cause->paused_ns);
			continue;
		}
		table_text(&table, report_explain_cause(summary, total, cause, &setting));
		table_text(&table, gc_kind_name(cause->kind));
		table_label(&table, label_count(cause->collections));
		table_label(&table, label_ms(cause->paused_ns));
		table_text(&table, setting);
	}
	if (rest.collections) {
		table_cell(&table, "%zu more", total->causes.count - SHOWN_CAUSES);
		table_text(&table, NULL);
		table_label(&table, label_count(rest.collections));
		table_label(&table, label_ms(rest.paused_ns));
		table_text(&table, NULL);
	}
	table_print(document, &table);
}

static const char *phase_words(const struct pause *pause)
{
	if (pause->name)
		return pause->name;
	if (pause->mark.wall_ns > 0)
		return pause->sweep.wall_ns > 0 ? "mark, sweep" : "mark";
	return pause->sweep.wall_ns > 0 ? "sweep" : NULL;
}

static void print_longest(struct document *document, const struct summary *summary)
{
	const struct figures *total = summary_total(summary);
	struct table table =
		table_with("rrrrrlll", "Longest, ms|time|offset s|pid|GC|kind|phase|cause");

	for (size_t i = 0; i < total->longest.count && i < SHOWN_PAUSES; i++) {
		const struct long_pause *entry = &total->longest.items[i];
		const struct pause *pause = &entry->pause;
		const struct process *process =
			&summary_process_with_id(summary, pause->process)->process;

		table_label(&table, label_ms(pause->paused.wall_ns));
		table_label(&table, label_time_of_day(entry->epoch_ns, pause->start_ns));
		table_cell(&table, measured(pause->start_ns) ? "%.3f" : "",
			   (double)pause->start_ns / NS_PER_S);
		table_cell(&table,
			   summary_process_count(summary) > 1 && measured(entry->pid) ? "%" PRId64
										      : "",
			   entry->pid);
		table_cell(&table, measured(entry->number) ? "%" PRId64 : "", entry->number);
		table_text(&table, gc_kind_name(pause->kind));
		table_text(&table, phase_words(pause));
		table_text(&table,
			   entry->cause ? cause_explain(process, entry->cause).words : NULL);
	}
	table_print(document, &table);
}

static void print_processes(struct document *document, const struct summary *summary)
{
	struct table table = table_with(
		"rrrrrrrrrl", "Pid|started|ran s|GCs|major|missed|paused ms|share|max ms|title");

	for (size_t i = 0; i < summary_process_count(summary); i++) {
		const struct figures *figures = summary_process(summary, i);
		const struct process *process = &figures->process;
		bool any_missed = summary_total(summary)->process.missed_collections > 0;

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
	table_print(document, &table);
}

static void print_notes(struct document *document, const struct summary *summary)
{
	CLEANUP(strings_clear) struct strings notes = { 0 };

	report_notes(summary, &notes);
	document->in_list = false;
	ARRAY_FOR_EACH(note, notes)
		document_item(document, "%s", *note);
}

static int64_t whole_ms(int64_t ns)
{
	return (ns + NS_PER_MS / 2) / NS_PER_MS;
}

void report_print_phase_totals(FILE *out, int64_t mark_ns, int64_t sweep_ns)
{
	fprintf(out,
		"\nMark total:         %" PRId64 " ms\nSweep total:        %" PRId64 " ms\n"
		"Mark + sweep total: %" PRId64 " ms\n",
		whole_ms(mark_ns), whole_ms(sweep_ns), whole_ms(mark_ns + sweep_ns));
}

static void print_totals(struct document *document, const struct figures *total)
{
	int64_t mark_ns = total->all.mark.wall_ns, sweep_ns = total->all.sweep.wall_ns;

	if (!document->markdown && text_equal(total->process.runtime, "ruby") &&
	    measured(mark_ns) && measured(sweep_ns))
		report_print_phase_totals(document->out, mark_ns, sweep_ns);
}

void report_print(struct document *document, const struct summary *summary)
{
	const struct figures *total = summary_total(summary);

	if (!summary_process_count(summary)) {
		document_paragraph(
			document,
			"No supported runtime showed up, so nothing was measured. "
			"pausewatch records CRuby from 3.1, JVMs from JDK 9, and a GHC "
			"program that is the command itself. The first two must inherit "
			"our RUBYOPT or Java options through the environment. For Go and V8, "
			"`pausewatch report` reads the log.");
		print_notes(document, summary);
		return;
	}
	print_heading(document, summary);
	if (figures_stops_dominate(total))
		report_print_stopped_title(document, total);
	print_share(document, total);
	print_highest_share(document, summary);
	if (figures_stops_dominate(total))
		report_print_safepoints(document, total);
	print_kinds(document, total);
	print_spans(document, total);
	print_spread(document, summary);
	report_print_runtime(document, summary);
	print_histogram(document, total);
	if (knows_causes(total))
		print_causes(document, summary);
	print_longest(document, summary);
	if (summary_process_count(summary) > 1)
		print_processes(document, summary);
	profile_print(document, summary);
	print_notes(document, summary);
	print_totals(document, total);
}
