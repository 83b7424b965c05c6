#include "output/report.h"

#include <stdlib.h>

#include "base/json.h"
#include "cli/cli.h"
#include "cli/destination.h"
#include "cli/event_files.h"
#include "cli/selection_options.h"
#include "output/collection_rows.h"
#include "output/html/html.h"

struct report_options {
	struct strings paths;
	struct selection selection;
	const char *output;
	enum format format;
};

static const struct argp_option options[] = {
	{ "format", 'f', "FORMAT", 0, "One of " FORMAT_NAMES "; csv has a row a collection", 0 },
	{ "output", 'o', "FILE", 0, "Write there instead of to standard output", 0 },
	{ 0 },
};

static error_t parse_option(int key, char *text, struct argp_state *state)
{
	struct report_options *chosen = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &chosen->selection;
		return 0;
	case 'f':
		chosen->format = (enum format)cli_choice(state, "--format", text, FORMAT_NAMES);
		return 0;
	case 'o':
		chosen->output = text;
		return 0;
	case ARGP_KEY_ARG:
		strings_add(&chosen->paths, text);
		return 0;
	case ARGP_KEY_NO_ARGS:
		strings_add(&chosen->paths, DEFAULT_RECORDING);
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp parser = {
	.options = options,
	.parser = parse_option,
	.args_doc = "[FILE...]",
	.doc = "Tell what garbage collection cost, from recordings (default: " DEFAULT_RECORDING
	       ").\v"
	       "Example:\n  pausewatch report --since 14:02:10 --until 14:02:12 --format markdown",
	.children = (const struct argp_child[]){ { .argp = &selection_parser }, { 0 } },
};

/* CSV has no place for them, and a loss must not pass in silence. */
static void say_notes(const struct summary *summary)
{
	CLEANUP(strings_clear) struct strings notes = { 0 };

	if (!summary_process_count(summary))
		cli_say("no supported runtime showed up, so nothing was measured");
	report_notes(summary, &notes);
	ARRAY_FOR_EACH(note, notes)
		cli_say("%s", *note);
}

static struct error *write_report(const struct report_options *chosen, FILE *out)
{
	CLEANUP(summary_destroyp)
	struct summary *summary =
		summary_create(chosen->format == FORMAT_HTML ? html_windows : standard_windows);
	CLEANUP(thinning_deinit) struct thinning thinning = { 0 };
	CLEANUP(collection_rows_deinit) struct collection_rows rows = { .csv.out = out };
	struct document document = document_on(out, chosen->format == FORMAT_MARKDOWN);
	struct fan_out sinks = { { summary_sink(summary) }, 1 };

	if (chosen->format == FORMAT_CSV)
		sinks.outputs[sinks.count++] = collection_rows_sink(&rows);
	if (chosen->format == FORMAT_HTML)
		sinks.outputs[sinks.count++] = thinning_sink(&thinning);

	struct error *err =
		event_files_read(&chosen->paths, &chosen->selection, fan_out_sink(&sinks));
	if (err)
		return err;
	summary_finish(summary);
	thinning_finish(&thinning);
	if (chosen->format == FORMAT_JSON)
		json_print(out, report_json(summary));
	else if (chosen->format == FORMAT_CSV)
		say_notes(summary);
	else if (chosen->format == FORMAT_HTML)
		html_print_report(out, summary, &thinning);
	else
		report_print(&document, summary);
	return NULL;
}

int command_report(int argc, char **argv)
{
	struct report_options chosen = { 0 };
	struct destination destination;

	argp_parse(&parser, argc, argv, 0, NULL, &chosen);
	struct error *err = destination_open(&destination, chosen.output, &chosen.paths);
	if (!err)
		err = destination_close(&destination, write_report(&chosen, destination.out));
	strings_clear(&chosen.paths);
	free(chosen.selection.pids.items);
	return cli_finish(err);
}
