#include "cli/cli.h"
#include "cli/verdicts.h"
#include "compare/files/compared_files.h"

struct compare_options {
	struct verdict_options verdicts;
	struct compared_files files;
	const char *output;
};

enum { OPTION_VS = 0x100 };

static const struct argp_option options[] = {
	{ "vs", OPTION_VS, NULL, 0,
	  "The files before it are the baseline, those after the candidate", 0 },
	{ "output", 'o', "FILE", 0, "Write to FILE instead of standard output", 0 },
	{ 0 },
};

static error_t parse_option(int key, char *text, struct argp_state *state)
{
	struct compare_options *chosen = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &chosen->verdicts;
		return 0;
	case OPTION_VS:
		if (!chosen->files.paths.count || chosen->files.baseline_count)
			argp_error(state, "--vs goes once, between two sets of files");
		chosen->files.baseline_count = chosen->files.paths.count;
		return 0;
	case 'o':
		chosen->output = text;
		return 0;
	case ARGP_KEY_ARG:
		strings_add(&chosen->files.paths, text);
		return 0;
	case ARGP_KEY_END:
		if (!chosen->files.paths.count)
			strings_add(&chosen->files.paths, DEFAULT_RESULTS);
		if (chosen->files.baseline_count == chosen->files.paths.count)
			argp_error(state, "name the candidate's files after --vs");
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp parser = {
	.options = options,
	.parser = parse_option,
	.args_doc = "[FILE...]\nFILE... --vs FILE...",
	.doc = "Print the table of `bench` from saved results, from ruby-bench's JSON, or from "
	       "recordings and logs. Several files are pooled.\v"
	       "Example:\n  pausewatch compare old1.pause old2.pause --vs new1.pause new2.pause",
	.children = (const struct argp_child[]){ { .argp = &verdict_parser }, { 0 } },
};

int command_compare(int argc, char **argv)
{
	struct compare_options chosen = { 0 };
	CLEANUP(results_deinit) struct results results = { 0 };

	argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, &chosen);
	struct error *err = compared_files_read(&chosen.files, &results);
	int status = err ? cli_finish(err)
			 : verdicts_deliver(&results, &chosen.verdicts, chosen.output,
					    &chosen.files.paths);
	strings_clear(&chosen.files.paths);
	return status;
}
