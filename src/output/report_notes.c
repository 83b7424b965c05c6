#include <inttypes.h>

#include "base/text.h"
#include "output/label.h"
#include "output/report.h"

#define NOTABLE_WAIT_NS (20 * NS_PER_MS)

static int64_t pid_of(const struct summary *summary, int64_t id)
{
	for (size_t i = 0; i < summary_process_count(summary); i++)
		if (summary_process(summary, i)->process.id == id)
			return summary_process(summary, i)->process.pid;
	return UNMEASURED;
}

static char *whose(const struct summary *summary, const struct summary_note *note)
{
	const struct summary_note *other;
	size_t sharers = 0;

	for (size_t i = 0; (other = summary_note(summary, i)); i++)
		sharers += text_equal(other->text, note->text);
	if (!note->process || sharers >= summary_process_count(summary))
		return must_strdup("");
	if (sharers == 1 && measured(pid_of(summary, note->process)))
		return must_format("Process %" PRId64 ": ", pid_of(summary, note->process));
	return must_format("In %zu of %zu processes: ", sharers, summary_process_count(summary));
}

/* Thirty workers with the same caveat get one line. */
static void add_source_notes(const struct summary *summary, struct strings *notes)
{
	CLEANUP(strings_clear) struct strings told = { 0 };
	const struct summary_note *note;

	for (size_t i = 0; (note = summary_note(summary, i)); i++) {
		if (strings_find(&told, note->text) < told.count)
			continue;
		CLEANUP_FREE char *prefix = whose(summary, note);
		strings_add(&told, note->text);
		strings_take(notes, must_format("%s%s", prefix, note->text));
	}
}

static void add_edge_notes(const struct figures *total, struct strings *notes)
{
	if (total->under_way)
		strings_take(
			notes,
			must_format(
				"%s already under way: in the totals, but not in the counts "
				"or means.",
				label_plural(total->under_way, "collection was", "collections were")
					.text));
	/* A process's last collection is nearly always still sweeping, which is no news. */
	if (total->unfinished && figures_are_incomplete(total))
		strings_take(notes, must_format("%s seen only in part.",
						label_plural(total->unfinished, "collection was",
							     "collections were")
							.text));
}

/* Only in Ruby is the CPU time that of the one thread which does all of a pause's work. */
static void add_waiting_note(const struct figures *total, struct strings *notes)
{
	struct cost paused = total->all.paused;

	if (text_equal(total->process.runtime, "ruby") && paused.cpu_ns > 0 &&
	    paused.wall_ns - paused.cpu_ns > measure_max(paused.cpu_ns / 2, NOTABLE_WAIT_NS))
		strings_take(
			notes,
			must_format(
				"The pauses lasted %.1f times their CPU time: Ruby had to wait, "
				"most likely for a core, a CPU quota or swapped memory.",
				(double)paused.wall_ns / (double)paused.cpu_ns));
}

void report_notes(const struct summary *summary, struct strings *notes)
{
	const struct figures *total = summary_total(summary);

	if (total->process.missed_collections > 0)
		strings_take(notes,
			     must_format("MISSED: %s that the runtime counted. Times and counts "
					 "are lower bounds.",
					 label_plural(total->process.missed_collections,
						      "collection", "collections")
						 .text));
	if (total->process.dropped_events > 0)
		strings_take(
			notes,
			must_format("DROPPED: %s, because the recorder was stopped or could not "
				    "keep up. Times and counts are lower bounds.",
				    label_plural(total->process.dropped_events, "event", "events")
					    .text));
	add_source_notes(summary, notes);
	add_edge_notes(total, notes);
	add_waiting_note(total, notes);
}
