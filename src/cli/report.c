#include "output/report/report.h"

#include <stdlib.h>

#include "cli/cli.h"
#include "cli/destination.h"
#include "cli/reading.h"
#include "output/html/html.h"
#include "output/report/collection_rows.h"

struct report_options {
	struct reading reading;
	enum format format;
	bool details;
};

enum { OPTION_APP = 0x100, OPTION_REQUEST_LOG, OPTION_DETAILS };

static const struct argp_option options[] = {
	{ "details", OPTION_DETAILS, NULL, 0, "Give every table and note, not only the summary",
	  0 },
	{ "app", OPTION_APP, "FOLDER", 0, APP_OPTION_HELP, 0 },
	{ "request-log", OPTION_REQUEST_LOG, "FILE", 0,
	  "Show which requests GC paused, from a CSV file with the columns name, start and end",
	  0 },
	{ "format", 'f', FORMAT_NAMES, 0,
	  "The default is text; csv has one row for each collection", 0 },
	{ 0 },
};

static error_t parse_option(int key, char *text, struct argp_state *state)
{
	struct report_options *chosen = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &chosen->reading;
		return 0;
	case OPTION_DETAILS:
		chosen->details = true;
		return 0;
	case OPTION_APP:
		chosen->reading.app = text;
		return 0;
	case OPTION_REQUEST_LOG:
		chosen->reading.request_log = text;
		return 0;
	case 'f':
		chosen->format = (enum format)cli_choice(state, "--format", text, FORMAT_NAMES);
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp parser = {
	.options = options,
	.parser = parse_option,
	.args_doc = "[FILE...]",
	.doc = "Show what garbage collection cost and what to do about it, from recordings or from "
	       "the logs of the JVM, "
	       "GHC, Go and V8 (default: " DEFAULT_RECORDING ").\v"
	       "Example:\n  pausewatch report --since 14:02:10 --until 14:02:12 --format markdown",
	.children = (const struct argp_child[]){ { .argp = &reading_parser }, { 0 } },
};

/* CSV has no place for notes, so print them on stderr: they may report lost events. */
static void say_notes(const struct summary *summary)
{
	struct strings notes = { 0 };

	if (!summary_process_count(summary))
		cli_say("no supported runtime showed up, so nothing was measured; the text report "
			"lists the runtimes");
	report_notes(summary, &notes);
	cli_say_notes(&notes);
}

static struct error *write_report(void *context, FILE *out)
{
	const struct report_options *chosen = context;
	CLEANUP(summary_destroyp)
	struct summary *summary =
		summary_create(chosen->format == FORMAT_HTML ? html_windows : standard_windows);
	CLEANUP(downsample_deinit) struct downsample downsample = { 0 };
	CLEANUP(collection_rows_deinit) struct collection_rows rows = { .csv.out = out };
	CLEANUP(process_summaries_deinit)
	struct process_summaries processes = { .app = chosen->reading.app };
	struct document document = document_on(out, chosen->format == FORMAT_MARKDOWN);
	struct fan_out further = { 0 };

	document.details = chosen->details;
	if (chosen->format == FORMAT_CSV)
		fan_out_add(&further, collection_rows_sink(&rows));
	if (chosen->format == FORMAT_HTML) {
		fan_out_add(&further, downsample_sink(&downsample));
		fan_out_add(&further, process_summaries_sink(&processes));
	}
	struct error *err = reading_summarise(&chosen->reading, summary, further);
	if (err)
		return err;

	downsample_finish(&downsample);
	process_summaries_finish(&processes, summary);
	if (chosen->format == FORMAT_JSON)
		report_print_json(out, summary);
	else if (chosen->format == FORMAT_CSV)
		say_notes(summary);
	else if (chosen->format == FORMAT_HTML)
		html_print_report_page(out, &(struct report_page){ summary, &downsample, &processes,
								   &chosen->reading.selection });
	else
		report_print(&document, summary);
	return NULL;
}

int command_report(int argc, char **argv)
{
	struct report_options chosen = { 0 };

	argp_parse(&parser, argc, argv, 0, NULL, &chosen);
	chosen.reading.guesses_app = chosen.format != FORMAT_JSON;
	return reading_deliver(&chosen.reading, write_report, &chosen);
}
