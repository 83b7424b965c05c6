#include <inttypes.h>

#include "base/text.h"
#include "output/report/sections.h"

/* A recording's workers have titles too, but they are parts of the first one's program. */
static bool is_other_program(const struct process *process, const struct process *first)
{
	bool same_recording = measured(process->pid) && measured(process->epoch_ns) &&
			      process->epoch_ns == first->epoch_ns;

	return process->title && !same_recording && !text_equal(process->title, first->title);
}

/* A path keeps its end, which tells one log from another. */
static char *short_title(const char *title, size_t width)
{
	const char *name = strrchr(title, '/');
	bool is_long_path = name && !strchr(title, ' ') && strlen(title) > width;

	return text_shortened(is_long_path ? name + 1 : title, width);
}

/* "a.log", "a.log and b.log", or "a.log, b.log and more". */
static void add_title(struct section *section, const struct summary *summary)
{
	const struct process *first = &summary_process(summary, 0)->process, *second = NULL;
	bool more = false;

	for (size_t i = 1; i < summary_process_count(summary); i++) {
		const struct process *process = &summary_process(summary, i)->process;

		if (!is_other_program(process, first))
			continue;
		second = second ?: process;
		more |= is_other_program(process, second);
	}

	CLEANUP_FREE char *title = short_title(first->title ?: "(no title)", second ? 42 : 90);
	if (second) {
		CLEANUP_FREE char *other = short_title(second->title, 42);

		sentence_add(&title, more ? ", %s and more" : " and %s", other);
	}
	section_heading(section, "%s", title);
}

static void describe_program(struct section *section, const struct summary *summary)
{
	const struct figures *total = summary_total(summary);
	const struct process *process = &total->process;
	CLEANUP_FREE char *line = NULL;
	size_t count = summary_process_count(summary);

	add_title(section, summary);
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
	section_paragraph(section, "%s.", line);
}

static bool recording_was_cut_short(const struct summary *summary)
{
	ARRAY_FOR_EACH(value, summary_notes(summary)->by_text.values) {
		const struct merged_note *note = *value;

		if (text_equal(note->code, "write_failed") || text_equal(note->code, "interrupted"))
			return true;
	}
	return false;
}

void report_build_heading(struct section *section, const struct summary *summary)
{
	if (summary_process_count(summary))
		describe_program(section, summary);
	else if (recording_was_cut_short(summary))
		section_paragraph(section, "The recording stopped before any process was saved.");
	else
		section_paragraph(
			section, "No supported runtime showed up, so nothing was measured. "
				 "pausewatch records CRuby from 3.1, JVMs from JDK 9, and a GHC "
				 "program that is the command itself. The first two must inherit "
				 "the RUBYOPT or Java options that pausewatch sets. For Go and V8, "
				 "`pausewatch report` reads the log.");
}
