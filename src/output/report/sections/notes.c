/* What the figures leave out, and where they may mislead. */
#include <inttypes.h>

#include "base/json.h"
#include "base/text.h"
#include "output/report/report.h"
#include "output/report/sections.h"
#include "runtimes/runtime.h"

#define NOTABLE_WAIT_NS (20 * NS_PER_MS)

/* Processes with the same note share one line. `first` is the id of one of them, or 0 for all. */
static void add_shared_note(const struct summary *summary, int64_t first, int64_t process_count,
			    const char *text, struct strings *notes)
{
	size_t count = summary_process_count(summary);
	int64_t pid = first ? summary_process_with_id(summary, first)->process.pid : UNMEASURED;

	if (!first || (size_t)process_count >= count)
		strings_add(notes, text);
	else if (process_count == 1 && measured(pid))
		strings_take(notes, must_format("Process %" PRId64 ": %s", pid, text));
	else
		strings_take(notes, must_format("In %" PRId64 " of %zu processes: %s",
						process_count, count, text));
}

/* Notes that come with every recording of their kind. Only --details and JSON show them. */
static bool is_routine(const struct merged_note *note)
{
	return note->severity == NOTE_INFO && (text_equal(note->code, "hooks_slow_allocation") ||
					       text_equal(note->code, "neighbouring_line"));
}

static void add_given_notes(const struct summary *summary, bool all, struct strings *notes)
{
	const struct notes *given = summary_notes(summary);

	ARRAY_FOR_EACH(value, given->by_text.values) {
		const struct merged_note *note = *value;

		if (!all && is_routine(note))
			continue;
		add_shared_note(summary, note->process, note->process_count, note->text, notes);
		if (note->similar_left_out)
			strings_take(notes,
				     must_format("Left out: %s like the last, with other numbers.",
						 label_plural(note->similar_left_out, "more note",
							      "more notes")
							 .text));
	}
	if (given->left_out)
		strings_take(
			notes,
			must_format("Left out: %s.",
				    label_plural(given->left_out, "more note", "more notes").text));
}

static bool hides_collections(const struct figures *figures)
{
	return figures->process.capabilities & HIDES_COLLECTIONS;
}

static bool hides_waits(const struct figures *figures)
{
	return figures->process.capabilities & HIDES_WAITS;
}

static bool has_local_heaps(const struct figures *figures)
{
	return figures->process.capabilities & HAS_LOCAL_HEAPS;
}

static bool lacks_safepoints(const struct figures *figures)
{
	const struct runtime *runtime = runtime_of(&figures->process);

	for (size_t i = 0; i < ARRAY_SIZE(runtime->without_safepoint_log); i++)
		if (runtime->without_safepoint_log[i] &&
		    text_starts_with(figures->process.description ?: "",
				     runtime->without_safepoint_log[i]))
			return false;
	return runtime->safepoint_log_options && figures->all.pauses > 0 &&
	       !(figures->process.capabilities & SEES_STOPS) && !figures->safepoints.all.count;
}

static const char *safepoint_log_options(const struct figures *figures)
{
	return runtime_of(&figures->process)->safepoint_log_options;
}

static bool is_out_of_order(const struct figures *figures)
{
	return figures->out_of_order;
}

static bool lacks_end(const struct figures *figures)
{
	return figures->process.ending && measured(figures->process.start_ns) &&
	       !measured(figures->process.end_ns);
}

static const struct {
	bool (*applies)(const struct figures *figures);
	const char *text;
	const char *(*remedy)(const struct figures *figures); /* It ends the text. May be NULL. */
} limits[] = {
	{ hides_collections,
	  "Some collections could not be seen. Times and counts are lower bounds, and GC's share "
	  "of the time and the utilisation are unknown.",
	  NULL },
	{ hides_waits,
	  "The wait for other threads before a pause could not be seen, so the "
	  "stopped time and the utilisation are unknown.",
	  NULL },
	{ has_local_heaps,
	  "Each Ractor has its own heap, so pauses can overlap, and the process as a whole has no "
	  "share or utilisation. Sizes of the heap are the main Ractor's.",
	  NULL },
	{ lacks_safepoints,
	  "The log has no safepoint lines, so the wait to begin a pause and "
	  "stops that are not GC are not covered. To log them, use",
	  safepoint_log_options },
	{ is_out_of_order,
	  "The time stamps of the pauses are out of order, so the utilisation is unknown.", NULL },
	{ lacks_end,
	  "The time of the exit was not seen, so the length of the run and GC's share "
	  "of it are unknown.",
	  NULL },
};

static void add_limit_notes(const struct summary *summary, struct strings *notes)
{
	for (size_t l = 0; l < ARRAY_SIZE(limits); l++) {
		int64_t first = 0, process_count = 0;

		for (size_t i = 0; i < summary_process_count(summary); i++) {
			const struct figures *figures = summary_process(summary, i);

			if (limits[l].applies(figures) && !process_count++)
				first = figures->process.id;
		}
		if (!process_count)
			continue;
		CLEANUP_FREE char *text = must_strdup(limits[l].text);
		if (limits[l].remedy)
			sentence_add(&text, " %s.",
				     limits[l].remedy(summary_process_with_id(summary, first)));
		add_shared_note(summary, first, process_count, text, notes);
	}
}

static void add_edge_notes(const struct figures *total, struct strings *notes)
{
	if (total->under_way)
		strings_take(notes, must_format("%s already under way at the start. That time is "
						"in the totals, but not in the counts or means.",
						label_plural(total->under_way, "collection was",
							     "collections were")
							.text));
	/* A process's last collection is nearly always unfinished, so that alone gets no note. */
	if (total->unfinished && figures_are_incomplete(total))
		strings_take(notes, must_format("%s seen only in part.",
						label_plural(total->unfinished, "collection was",
							     "collections were")
							.text));
}

/* If one thread does all of a pause's work, wall time beyond its CPU time was spent waiting. */
static void add_waiting_note(const struct figures *total, struct strings *notes)
{
	struct cost paused = total->all.paused;

	if (runtime_of(&total->process)->collects_on_one_thread && paused.cpu_ns > 0 &&
	    paused.wall_ns - paused.cpu_ns > measure_max(paused.cpu_ns / 2, NOTABLE_WAIT_NS))
		strings_take(notes, must_format("The pauses lasted %.1f times their CPU time: for "
						"the rest, the collecting thread had to wait.",
						(double)paused.wall_ns / (double)paused.cpu_ns));
}

static void gather(const struct summary *summary, bool all, struct strings *notes)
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
		strings_take(notes, must_format("DROPPED: %s. Times and counts are lower bounds.",
						label_plural(total->process.dropped_events, "event",
							     "events")
							.text));
	add_given_notes(summary, all, notes);
	add_limit_notes(summary, notes);
	if (all)
		add_edge_notes(total, notes);
	add_waiting_note(total, notes);
}

void report_notes(const struct summary *summary, struct strings *notes)
{
	gather(summary, true, notes);
}

static void build(struct section *section, const struct report_view *view)
{
	CLEANUP(strings_clear) struct strings notes = { 0 };

	gather(view->summary, view->details, &notes);
	section_notes(section, &notes);
}

static json_t *json(const struct report_view *view)
{
	CLEANUP(strings_clear) struct strings notes = { 0 };

	report_notes(view->summary, &notes);
	return json_texts(&notes);
}

const struct section_builder notes_section = { .build = build, .json = json };
