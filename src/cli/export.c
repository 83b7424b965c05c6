#include <stdlib.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/reading.h"
#include "cli/weight_option.h"
#include "output/export/folded.h"
#include "output/export/pprof.h"
#include "output/export/trace.h"
#include "output/report/report.h"

/* In the order of EXPORT_NAMES. */
enum export_format { EXPORT_UNCHOSEN = -1, EXPORT_TRACE, EXPORT_PPROF, EXPORT_FOLDED };
#define EXPORT_NAMES "trace|pprof|folded"

struct export_options {
	struct reading reading;
	enum export_format format;
	enum weight_type weight;
	bool has_weight;
};

enum { OPTION_BY = 0x100 };

/* The choices of --by are filled in when the command starts. */
static struct argp_option options[] = {
	{ "by", OPTION_BY, NULL, 0,
	  "The weight of folded stacks (default: cpu, if it was recorded)", 0 },
	{ "format", 'f', EXPORT_NAMES, 0, "Required", 0 },
	{ 0 },
};

static error_t parse_option(int key, char *text, struct argp_state *state)
{
	struct export_options *chosen = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &chosen->reading;
		return 0;
	case 'f':
		chosen->format = cli_choice(state, "--format", text, EXPORT_NAMES);
		return 0;
	case OPTION_BY:
		chosen->weight = weight_option_parse(state, text);
		chosen->has_weight = true;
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
	       "trace for Perfetto and Firefox Profiler, pprof, or folded for flame graphs.\v"
	       "Example:\n  pausewatch export --format trace -o trace.json",
	.children = (const struct argp_child[]){ { .argp = &reading_parser }, { 0 } },
};

static struct error *write_stacks(const struct export_options *chosen,
				  const struct profile *profile, FILE *out)
{
	if (chosen->format == EXPORT_PPROF && !profile_is_empty(profile))
		return pprof_write(out, profile);
	enum weight_type weight =
		chosen->has_weight ? chosen->weight : weight_option_default(profile);
	struct error *err = weight_option_require(reading_name(&chosen->reading), profile, weight);
	if (!err)
		folded_write(out, profile, weight);
	return error_advise(err, "--format trace needs no samples");
}

static struct error *write_export(void *context, FILE *out)
{
	const struct export_options *chosen = context;
	CLEANUP(summary_destroyp) struct summary *summary = summary_create(standard_windows);
	CLEANUP(trace_destroyp) struct trace *trace = trace_create(out);
	struct fan_out further = { 0 };
	struct strings notes = { 0 };

	if (chosen->format == EXPORT_PPROF && isatty(fileno(out)))
		return error_new("pprof is binary, and not for a terminal; add -o profile.pb.gz");
	if (chosen->format == EXPORT_TRACE)
		fan_out_add(&further, trace_sink(trace));
	struct error *err = reading_summarise(&chosen->reading, summary, further);
	if (err)
		return err;

	report_notes(summary, &notes);
	if (chosen->format != EXPORT_TRACE)
		err = write_stacks(chosen, summary_profile(summary), out);
	else if (trace_is_empty(trace))
		err = error_new("%s has no collection with a time; `pausewatch report` shows what "
				"it has, and `pausewatch record` takes times",
				reading_name(&chosen->reading));
	else
		trace_finish(trace, summary, &notes);
	cli_say_notes(&notes);
	return err;
}

int command_export(int argc, char **argv)
{
	struct export_options chosen = { .format = EXPORT_UNCHOSEN, .weight = DEFAULT_WEIGHT };

	options[0].arg = weight_option_names();
	argp_parse(&parser, argc, argv, 0, NULL, &chosen);
	return reading_deliver(&chosen.reading, write_export, &chosen);
}
