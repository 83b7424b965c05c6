#include <inttypes.h>

#include "output/report/report.h"
#include "output/report/sections.h"
#include "runtimes/runtime.h"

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

	if (!document->markdown && runtime_of(&total->process)->prints_phase_totals &&
	    measured(mark_ns) && measured(sweep_ns))
		report_print_phase_totals(document->out, mark_ns, sweep_ns);
}

void report_print(struct document *document, const struct summary *summary)
{
	const struct report_view view = { summary, summary_total(summary), document->details };
	struct section section = { 0 };

	report_build_heading(&section, summary);
	for (const struct section_row *row = section_rows; row->builder; row++)
		section_row_build(row, &section, &view);
	if (!document->details && summary_process_count(summary))
		section_paragraph(
			&section,
			"`pausewatch report --details` adds causes, the longest pauses%s and more.",
			report_view_has_several(&view) ? ", each process" : "");
	document_print(document, &section);
	print_totals(document, view.figures);
}
