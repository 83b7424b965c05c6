#include "bench/tune/tune.h"

#include <stdlib.h>

#include "base/json.h"
#include "bench/ruby_bench/variables.h"
#include "cli/cli.h"
#include "cli/destination.h"
#include "cli/progress.h"
#include "cli/turn_options.h"
#include "output/tune/tune.h"

struct tune_command {
	struct tune_options tune;
	struct side side;
	struct benchmark benchmark;
	enum format format;
	const char *side_text, *load, *path;
};

enum {
	OPTION_GOAL = 0x100,
	OPTION_MAX_MEMORY,
	OPTION_BUDGET,
	OPTION_LOAD,
	OPTION_ROUNDS,
	OPTION_WARMUP,
	OPTION_BENCH,
	OPTION_CLOCK,
};

static const struct argp_option options[] = {
	{ "side", 'e', "[NAME::]COMMAND", 0, "The command to tune (default: ruby)", 0 },
	{ "goal", OPTION_GOAL, TUNE_GOAL_NAMES, 0, "What to lower (default: pause)", 0 },
	{ "max-memory", OPTION_MAX_MEMORY, "PERCENT", 0,
	  "How much more memory the settings may cost (default: 25)", 0 },
	{ "budget", OPTION_BUDGET, "TIME", 0,
	  "The time limit for the search and the proof together (default: 10m)", 0 },
	{ "load", OPTION_LOAD, "COMMAND", 0,
	  "Treat the side as a server on $PORT; one iteration is one run of COMMAND", 0 },
	{ "format", 'f', FORMAT_NAMES, 0, "The default is text", 0 },
	{ "output", 'o', "FILE", 0, "Write to FILE instead of standard output", 0 },
	{ "rounds", OPTION_ROUNDS, "N", 0, "The most rounds of the proof (default: 20)", 0 },
	{ "warmup", OPTION_WARMUP, "N", 0,
	  "Unmeasured iterations of each process (default: up to 15)", 0 },
	{ "bench", OPTION_BENCH, "N", 0,
	  "Measured iterations of each process (default: enough for several majors)", 0 },
	{ "clock", OPTION_CLOCK, "wall|cpu", 0,
	  "Compare wall time or CPU time (default: cpu, unless the collector is parallel or its "
	  "CPU time is unknown)",
	  0 },
	{ 0 },
};

static error_t parse_tune_option(int key, char *text, const struct argp_state *state,
				 struct tune_options *chosen)
{
	if (key == OPTION_GOAL)
		chosen->goal = (enum tune_goal)cli_choice(state, "--goal", text, TUNE_GOAL_NAMES);
	else if (key == OPTION_MAX_MEMORY)
		chosen->most_memory_growth = cli_percent(state, "--max-memory", text, 10000) / 100;
	else if (key == OPTION_BUDGET)
		chosen->budget_ns = cli_duration(state, "--budget", text);
	else if (key == OPTION_ROUNDS)
		chosen->most_rounds =
			cli_integer(state, "--rounds", text, TUNE_FEWEST_ROUNDS, 100000);
	else if (key == OPTION_WARMUP)
		chosen->warmup = cli_integer(state, "--warmup", text, 0, MOST_ITERATIONS);
	else if (key == OPTION_BENCH)
		chosen->iterations = cli_integer(state, "--bench", text, 1, MOST_ITERATIONS);
	else if (key == OPTION_CLOCK)
		chosen->clock = cli_choice(state, "--clock", text, "wall|cpu");
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

static void complete(const struct argp_state *state, struct tune_command *chosen)
{
	if (chosen->load && (!chosen->side_text || chosen->benchmark.name))
		argp_error(state, "with --load, name the server with -e, and no BENCHMARK");
	if (!chosen->side_text && !chosen->benchmark.name)
		argp_error(state, "name a BENCHMARK, or a program with -e");
	if (chosen->tune.goal == GOAL_P99 && !chosen->load)
		argp_error(state, "--goal p99 is about a server's requests, and needs --load");

	const char *text = chosen->side_text ?: side_default_command();
	struct error *err = chosen->load ? side_parse_server(text, &chosen->side)
					 : side_parse(text, &chosen->side);
	if (err)
		argp_error(state, "%s", err->message);
	if (chosen->load)
		chosen->benchmark = benchmark_of_load(chosen->load);
	else if (cli_finish(ruby_bench_plan_iterations(&chosen->benchmark)))
		exit(EXIT_FAILURE);
	if (!chosen->benchmark.name)
		chosen->benchmark.name = must_strdup("program");
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
	struct tune_command *chosen = state->input;

	if (key == ARGP_KEY_INIT) {
		state->child_inputs[0] = &chosen->tune.turns;
	} else if (key == 'e') {
		if (chosen->side_text)
			argp_error(state,
				   "tune takes one command; `pausewatch bench` compares several");
		chosen->side_text = text;
	} else if (key == OPTION_LOAD) {
		chosen->load = text;
	} else if (key == 'f') {
		chosen->format = (enum format)cli_choice(state, "--format", text, FORMAT_NAMES);
	} else if (key == 'o') {
		chosen->path = text;
	} else if (key == ARGP_KEY_ARG) {
		if (chosen->benchmark.name)
			argp_error(state, "tune takes one BENCHMARK");
		if (cli_finish(benchmark_find(text, &chosen->benchmark)))
			exit(EXIT_FAILURE);
	} else if (key == ARGP_KEY_END) {
		complete(state, chosen);
	} else {
		return parse_tune_option(key, text, state, &chosen->tune);
	}
	return 0;
}

static const struct argp parser = {
	.options = options,
	.parser = parse_option,
	.args_doc = "[BENCHMARK]",
	.doc = "Find GC settings for CRuby, the JVM or GHC, and prove that they help.\v"
	       "Example:\n  pausewatch tune benchmark.rb\n"
	       "  pausewatch tune --max-memory 50 -e 'java -jar app.jar'",
	.children = (const struct argp_child[]){ { .argp = &turn_parser }, { 0 } },
};

static void print_tuning(FILE *out, const struct tuning *tuning, enum format format)
{
	struct document document = document_on(out, format == FORMAT_MARKDOWN);
	struct strings notes = { 0 };

	if (format == FORMAT_JSON) {
		json_print(out, tuning_json(tuning));
	} else if (format == FORMAT_HTML) {
		tuning_print_page(out, tuning);
	} else if (format == FORMAT_CSV) {
		tuning_print_csv(out, tuning);
		tuning_notes(tuning, &notes);
		cli_say_notes(&notes);
	} else {
		tuning_print(&document, tuning);
	}
}

static int tune_and_print(const struct tune_command *chosen)
{
	CLEANUP(tuning_deinit) struct tuning tuning = { 0 };
	CLEANUP(strings_clear) struct strings inputs = { 0 };
	struct destination destination;
	int interrupted_by;

	if (chosen->benchmark.script)
		strings_add(&inputs, chosen->benchmark.script);
	/* Open the output first, so that a bad path is reported now and not after ten minutes. */
	struct error *err = destination_open(&destination, chosen->path, &inputs);
	if (err)
		return cli_finish(err);
	err = tune(&chosen->tune, &tuning, &interrupted_by);
	progress_clear();
	if (!err)
		print_tuning(destination.out, &tuning, chosen->format);

	int status = cli_finish(destination_close(&destination, err));
	return interrupted_by ? 128 + interrupted_by : status;
}

int command_tune(int argc, char **argv)
{
	struct tune_command chosen = { .tune = { .side = &chosen.side,
						 .benchmark = &chosen.benchmark,
						 .most_memory_growth = 0.25,
						 .budget_ns = 600 * NS_PER_S,
						 .most_rounds = 20,
						 .warmup = UNMEASURED,
						 .iterations = UNMEASURED,
						 .clock = UNMEASURED,
						 .on_progress = progress_show_tuning,
						 .on_warning = progress_warn } };

	argp_parse(&parser, argc, argv, 0, NULL, &chosen);
	int status = tune_and_print(&chosen);
	side_deinit(&chosen.side);
	benchmark_deinit(&chosen.benchmark);
	return status;
}
