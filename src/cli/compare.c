#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/verdicts.h"
#include "compare/files/results_file.h"
#include "compare/files/results_json.h"
#include "compare/files/ruby_bench.h"
#include "compare/recorded_run.h"
#include "input/input.h"

struct compare_options {
	struct verdict_options verdicts;
	struct strings paths;
	size_t baseline_count; /* The paths before --vs; 0 without it. */
	const char *output;
};

enum { OPTION_VS = 0x100 };

static const struct argp_option options[] = {
	{ "vs", OPTION_VS, NULL, 0,
	  "The files before it are the baseline, those after the candidate", 0 },
	{ "output", 'o', "FILE", 0, "Write there instead of to standard output", 0 },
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
		if (!chosen->paths.count || chosen->baseline_count)
			argp_error(state, "--vs goes once, between two sets of files");
		chosen->baseline_count = chosen->paths.count;
		return 0;
	case 'o':
		chosen->output = text;
		return 0;
	case ARGP_KEY_ARG:
		strings_add(&chosen->paths, text);
		return 0;
	case ARGP_KEY_END:
		if (!chosen->paths.count)
			strings_add(&chosen->paths, DEFAULT_RESULTS);
		if (chosen->baseline_count == chosen->paths.count)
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

static struct error *add_events(struct input *input, const char *side, struct results *results)
{
	CLEANUP(summary_destroyp) struct summary *summary = summary_create(standard_windows);
	struct error *err = input_read_events(input, ALL_TIMES, summary_sink(summary));

	if (err)
		return err;
	summary_finish(summary);
	if (!summary_process_count(summary))
		return error_new("no supported runtime showed up in it");
	recorded_runs_add(summary, side, results);
	return NULL;
}

static struct error *add_input(struct input *input, const char *path, const char *set,
			       struct results *results)
{
	json_auto_t *root = NULL;

	if (!input_is_json(input))
		return add_events(input, set ?: path, results);

	struct error *err = results_json_load(input_fd(input), &root);
	if (err)
		return err;
	if (results_file_is(root))
		return results_file_read(root, set, results);
	return ruby_bench_read(root, path, set, results);
}

/* The same measurements twice would pass for independent ones, and narrow the interval. */
static struct error *check_for_repeats(const struct compare_options *chosen, uint64_t *prints,
				       size_t index, struct input *input)
{
	size_t first = index >= chosen->baseline_count ? chosen->baseline_count : 0;

	prints[index] = input_fingerprint(input);
	if (!chosen->baseline_count && !input_is_json(input))
		return NULL;
	for (size_t earlier = first; earlier < index; earlier++)
		if (prints[earlier] == prints[index])
			return error_new("it has the same content as %s, and cannot count twice",
					 chosen->paths.items[earlier]);
	return NULL;
}

static struct error *read_all(const struct compare_options *chosen, struct results *results)
{
	CLEANUP_FREE uint64_t *prints = must_calloc(chosen->paths.count, sizeof(*prints));

	for (size_t i = 0; i < chosen->paths.count; i++) {
		CLEANUP(input_closep) struct input *input = NULL;
		const char *path = chosen->paths.items[i];
		const char *set = i < chosen->baseline_count ? "baseline" : "candidate";
		struct error *err = input_open(path, &input);

		if (err)
			return err;
		err = check_for_repeats(chosen, prints, i, input);
		if (!err)
			err = add_input(input, path, chosen->baseline_count ? set : NULL, results);
		if (err)
			return error_wrap(err, "cannot read %s", path);
	}
	return NULL;
}

int command_compare(int argc, char **argv)
{
	struct compare_options chosen = { 0 };
	CLEANUP(results_deinit) struct results results = { 0 };

	argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, &chosen);
	struct error *err = read_all(&chosen, &results);
	if (!err && !results.runs.count && !results.failures.count)
		err = error_new("the files hold no measurement");

	int status =
		err ? cli_finish(err)
		    : verdicts_deliver(&results, &chosen.verdicts, chosen.output, &chosen.paths);
	strings_clear(&chosen.paths);
	return status;
}
