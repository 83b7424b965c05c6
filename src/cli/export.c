#include <stdlib.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/destination.h"
#include "cli/event_files.h"
#include "cli/selection_options.h"
#include "output/export/folded.h"
#include "output/export/pprof.h"
#include "output/export/trace.h"
#include "output/report.h"

/* In the order of EXPORT_NAMES. */
enum export_format { EXPORT_UNCHOSEN = -1, EXPORT_TRACE, EXPORT_PPROF, EXPORT_FOLDED };
#define EXPORT_NAMES "trace|pprof|folded"

struct export_options {
	struct strings paths;
	struct selection selection;
	const char *output;
	enum export_format format;
	enum weight weight;
	bool has_weight;
};

enum { OPTION_BY = 0x100 };

static const struct argp_option options[] = {
	{ "format", 'f', "FORMAT", 0, "One of " EXPORT_NAMES, 0 },
	{ "by", OPTION_BY, "WHAT", 0,
	  "For folded: cpu for samples (the default), or gc for ns of pauses", 0 },
	{ "output", 'o', "FILE", 0, "Write there instead of to standard output", 0 },
	{ 0 },
};

static error_t parse_option(int key, char *text, struct argp_state *state)
{
	struct export_options *chosen = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &chosen->selection;
		return 0;
	case 'f':
		chosen->format = cli_choice(state, "--format", text, EXPORT_NAMES);
		return 0;
	case OPTION_BY:
		chosen->weight =
			cli_choice(state, "--by", text, "cpu|gc") ? WEIGHT_GC_NS : WEIGHT_SAMPLES;
		chosen->has_weight = true;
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
	case ARGP_KEY_END:
		if (chosen->format == EXPORT_UNCHOSEN)
			argp_error(state, "choose a format: --format " EXPORT_NAMES);
		if (chosen->has_weight && chosen->format != EXPORT_FOLDED)
			argp_error(state, "--by goes with --format folded only");
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp parser = {
	.options = options,
	.parser = parse_option,
	.args_doc = "[FILE...]",
	.doc = "Convert recordings or logs (default: " DEFAULT_RECORDING ") for other viewers: "
	       "trace for Perfetto and Firefox Profiler, pprof, or folded stacks for flame "
	       "graphs.\v"
	       "Example:\n  pausewatch export --format trace -o trace.json",
	.children = (const struct argp_child[]){ { .argp = &selection_parser }, { 0 } },
};

static const char *input_name(const struct export_options *chosen)
{
	if (!selection_is_everything(&chosen->selection))
		return "the selected part";
	return chosen->paths.count == 1 ? chosen->paths.items[0] : "the input";
}

static struct error *write_stacks(const struct export_options *chosen,
				  const struct profile *profile, FILE *out)
{
	const int64_t *all = profile_root(profile)->total;
	const char *name = input_name(chosen);

	if (!all[WEIGHT_SAMPLES] && !all[WEIGHT_GC_NS])
		return error_new("%s has no samples; `pausewatch record --lines` takes them, "
				 "and --format trace needs none",
				 name);
	if (chosen->format == EXPORT_PPROF)
		return pprof_write(out, profile);
	if (!all[chosen->weight] && chosen->weight == WEIGHT_GC_NS)
		return error_new("no pause in %s has a stack, as only CRuby's do; try --by cpu",
				 name);
	if (!all[chosen->weight])
		return error_new("%s has no CPU samples; try --by gc", name);
	folded_write(out, profile, chosen->weight);
	return NULL;
}

static struct error *write_export(const struct export_options *chosen, FILE *out)
{
	CLEANUP(summary_destroyp) struct summary *summary = summary_create(standard_windows);
	CLEANUP(trace_destroyp) struct trace *trace = trace_create(out);
	CLEANUP(strings_clear) struct strings notes = { 0 };
	struct fan_out sinks = { { summary_sink(summary), trace_sink(trace) },
				 chosen->format == EXPORT_TRACE ? 2 : 1 };

	if (chosen->format == EXPORT_PPROF && isatty(fileno(out)))
		return error_new("pprof is binary, and not for a terminal; add -o profile.pb.gz");

	struct error *err =
		event_files_read(&chosen->paths, &chosen->selection, fan_out_sink(&sinks));
	if (err)
		return err;
	summary_finish(summary);
	report_notes(summary, &notes);
	if (chosen->format != EXPORT_TRACE)
		err = write_stacks(chosen, summary_profile(summary), out);
	else if (trace_is_empty(trace))
		err = error_new("%s has no collection with a time; `pausewatch report` shows what "
				"it has, and `pausewatch record` takes times",
				input_name(chosen));
	else
		trace_finish(trace, summary, &notes);
	ARRAY_FOR_EACH(note, notes)
		cli_say("%s", *note);
	return err;
}

int command_export(int argc, char **argv)
{
	struct export_options chosen = { .format = EXPORT_UNCHOSEN, .weight = WEIGHT_SAMPLES };
	struct destination destination;

	argp_parse(&parser, argc, argv, 0, NULL, &chosen);
	struct error *err = destination_open(&destination, chosen.output, &chosen.paths);
	if (!err)
		err = destination_close(&destination, write_export(&chosen, destination.out));
	strings_clear(&chosen.paths);
	free(chosen.selection.pids.items);
	return cli_finish(err);
}
