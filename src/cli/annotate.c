#include "output/profile/annotate.h"

#include <stdlib.h>

#include "base/json.h"
#include "cli/cli.h"
#include "cli/reading.h"
#include "cli/source_arguments.h"
#include "cli/weight_option.h"

struct annotate_options {
	struct reading reading; /* Its paths are the recording, then each SOURCE. */
	struct strings directories;
	struct annotation annotation;
	bool json, has_weight;
	size_t top; /* 0 for all lines. */
};

enum {
	OPTION_BY = 0x100,
	OPTION_TOTAL,
	OPTION_THRESHOLD,
	OPTION_SOURCE_DIR,
	OPTION_TOP,
	OPTION_REQUEST,
	OPTION_APP
};

#define TOP_CONTEXT 2

/* The choices of --by are filled in when the command starts. */
static struct argp_option options[] = {
	{ "by", OPTION_BY, NULL, 0, "What to show for each line (default: cpu, if it was recorded)",
	  0 },
	{ "top", OPTION_TOP, "N", 0, "Show only the N hottest lines, with a few lines around each",
	  0 },
	{ "app", OPTION_APP, "FOLDER", 0, APP_OPTION_HELP, 0 },
	{ "request", OPTION_REQUEST, "NAME", 0,
	  "Count only the samples taken in requests named NAME", 0 },
	{ "total", OPTION_TOTAL, NULL, 0, "Include what each line calls", 0 },
	{ "context", 'C', "N", 0, "Show only the lines that have samples, with N lines around each",
	  0 },
	{ "threshold", OPTION_THRESHOLD, "PERCENT", 0,
	  "Leave out files with a smaller share; with --context, lines too", 0 },
	{ "source-dir", OPTION_SOURCE_DIR, "DIR", 0,
	  "Look in DIR for source that the recording lacks; may be repeated", 0 },
	{ "format", 'f', "text|json", 0, "The default is text", 0 },
	{ 0 },
};

static error_t parse_option(int key, char *text, struct argp_state *state)
{
	struct annotate_options *chosen = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &chosen->reading;
		return 0;
	case OPTION_BY:
		chosen->annotation.order.weight = weight_option_parse(state, text);
		chosen->has_weight = true;
		return 0;
	case OPTION_TOP:
		chosen->top = (size_t)cli_integer(state, "--top", text, 1, INT32_MAX);
		return 0;
	case OPTION_APP:
		chosen->reading.app = text;
		return 0;
	case OPTION_REQUEST:
		chosen->reading.request = text;
		return 0;
	case ARGP_KEY_END:
		if (chosen->reading.request &&
		    weight_types[chosen->annotation.order.weight].is_snapshot)
			argp_error(state,
				   "retained memory cannot be split by request; use --by bytes");
		return 0;
	case OPTION_TOTAL:
		chosen->annotation.order.total = true;
		return 0;
	case 'C':
		chosen->annotation.context = cli_integer(state, "--context", text, 0, INT32_MAX);
		return 0;
	case OPTION_THRESHOLD:
		chosen->annotation.threshold = cli_percent(state, "--threshold", text, 100);
		return 0;
	case OPTION_SOURCE_DIR:
		cli_source_directory(state, text, &chosen->directories);
		return 0;
	case 'f':
		chosen->json = cli_choice(state, "--format", text, "text|json");
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp parser = {
	.options = options,
	.parser = parse_option,
	.args_doc = "[FILE [SOURCE...]]",
	.doc = "Show source files with the CPU time, GC time or allocations of each line, from a "
	       "recording made with `record --lines` or `record --allocations` "
	       "(default: " DEFAULT_RECORDING ").\v"
	       "Example:\n  pausewatch annotate --by gc --top 20 --app .",
	.children = (const struct argp_child[]){ { .argp = &reading_parser }, { 0 } },
};

static struct error *write_annotation(void *context, FILE *out)
{
	struct annotate_options *chosen = context;
	CLEANUP(summary_destroyp) struct summary *summary = summary_create(standard_windows);
	struct document document = document_on(out, false);
	struct reading recording = chosen->reading;

	recording.paths.count = 1;
	chosen->annotation.summary = summary;
	struct error *err = reading_summarise(&recording, summary, (struct fan_out){ 0 });
	if (!err && !chosen->has_weight)
		chosen->annotation.order.weight = weight_option_default(summary_profile(summary));
	if (!err)
		err = weight_option_require(reading_name(&recording), summary_profile(summary),
					    chosen->annotation.order.weight);
	if (!err)
		err = source_arguments_apply(chosen->reading.paths.items + 1, &chosen->directories,
					     &chosen->annotation);
	if (err)
		return err;
	if (chosen->top)
		annotation_keep_top(&chosen->annotation, chosen->top);
	if (chosen->top && !measured(chosen->annotation.context))
		chosen->annotation.context = TOP_CONTEXT;
	if (chosen->json)
		json_print(out, annotation_json(&chosen->annotation));
	else
		annotation_print(&document, &chosen->annotation);
	return NULL;
}

int command_annotate(int argc, char **argv)
{
	struct annotate_options chosen = { .annotation = { .context = UNMEASURED,
							   .order.weight = DEFAULT_WEIGHT } };

	options[0].arg = weight_option_names();
	argp_parse(&parser, argc, argv, 0, NULL, &chosen);
	int status = reading_deliver(&chosen.reading, write_annotation, &chosen);
	ARRAY_FOR_EACH(entry, chosen.annotation.files) {
		free(entry->local_path);
		free(entry->local_text);
	}
	free(chosen.annotation.files.items);
	strings_clear(&chosen.directories);
	return status;
}
