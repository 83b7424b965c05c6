/* The findings on the page: each with its severity, title, evidence and next step apart. */
#include <inttypes.h>

#include "output/findings/findings.h"
#include "output/html/markup.h"
#include "output/html/report_tabs.h"

/* Advice puts commands and settings between backquotes. */
static void print_advice(FILE *out, const char *advice)
{
	CLEANUP_FREE char *text = must_strdup(advice);
	char *rest = text;

	for (bool is_code = false; rest; is_code = !is_code) {
		fputs(is_code ? "<code>" : "", out);
		markup_text(out, strsep(&rest, "`"));
		fputs(is_code ? "</code>" : "", out);
	}
}

static void print_finding(FILE *out, const struct finding *finding, bool of_several)
{
	const char *severity = severity_name(finding->severity);

	fprintf(out, "<article class=\"finding %s\"><h3><span class=\"badge\">%s</span> ", severity,
		severity);
	markup_text(out, finding->title);
	fputs("</h3><p>", out);
	if (of_several && measured(finding->pid) && finding->process_count > 1)
		fprintf(out, "In %zu processes; these figures are of pid %" PRId64 ". ",
			finding->process_count, finding->pid);
	else if (of_several && measured(finding->pid))
		fprintf(out, "In pid %" PRId64 ". ", finding->pid);
	else if (finding->process_count > 1 && finding->severity > SEVERITY_INFO)
		fprintf(out, "In %zu runs; these figures are of the worst. ",
			finding->process_count);
	markup_text(out, finding->evidence);
	fputs(finding->severity > SEVERITY_INFO ? "</p><p><strong>Next:</strong> " : "</p><p>",
	      out);
	print_advice(out, finding->advice);
	fputs("</p></article>", out);
}

void findings_card_print(FILE *out, const struct report_view *view)
{
	if (!summary_process_count(view->summary))
		return;

	CLEANUP(findings_deinit) struct findings findings = findings_find(view->summary);
	markup_open_card(out, "findings", "Findings");
	ARRAY_FOR_EACH(finding, findings)
		print_finding(out, finding, report_view_has_several(view));
	fputs("</section>\n", out);
}
