#include <inttypes.h>

#include "base/text.h"
#include "output/report/sections.h"

static void describe_program(struct section *section, const struct summary *summary)
{
	const struct figures *total = summary_total(summary);
	const struct process *process = &total->process;
	const char *title = summary_process(summary, 0)->process.title;
	CLEANUP_FREE char *short_title = text_shortened(title ? title : "(no title)", 90);
	CLEANUP_FREE char *line = NULL;
	size_t count = summary_process_count(summary);

	section_heading(section, "%s", short_title);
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

void report_build_heading(struct section *section, const struct summary *summary)
{
	if (summary_process_count(summary))
		describe_program(section, summary);
	else
		section_paragraph(
			section, "No supported runtime showed up, so nothing was measured. "
				 "pausewatch records CRuby from 3.1, JVMs from JDK 9, and a GHC "
				 "program that is the command itself. The first two must inherit "
				 "the RUBYOPT or Java options that pausewatch sets. For Go and V8, "
				 "`pausewatch report` reads the log.");
}
