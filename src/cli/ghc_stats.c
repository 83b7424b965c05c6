#include "cli/cli.h"
#include "input/input.h"
#include "logs/ghc/one_line.h"

#define OPTION_STDOUT 256

struct ghc_stats {
	const char *path;
	FILE *out;
	bool printed;
	struct ghc_statistics statistics;
};

static const struct argp_option options[] = {
	{ "stdout", OPTION_STDOUT, NULL, 0, "Print the line on standard output", 0 },
	{ 0 },
};

static error_t parse_option(int key, char *text, struct argp_state *state)
{
	struct ghc_stats *command = state->input;

	switch (key) {
	case OPTION_STDOUT:
		command->out = stdout;
		return 0;
	case ARGP_KEY_ARG:
		if (command->path)
			argp_error(state, "give one file, not also %s", text);
		command->path = text;
		return 0;
	case ARGP_KEY_NO_ARGS:
		argp_error(state, "name the file that +RTS -S or -s wrote");
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp parser = {
	.options = options,
	.parser = parse_option,
	.args_doc = "FILE",
	.doc = "Sum up GHC's statistics in one <<ghc: ... :ghc>> line for each run, on standard "
	       "error.\v"
	       "Example:\n  ./program +RTS -Sstats.txt && pausewatch ghc-stats stats.txt",
};

static void print_run(void *self, const struct ghc_run *run)
{
	struct ghc_stats *command = self;
	CLEANUP(strings_clear) struct strings missing = { 0 };
	CLEANUP_FREE char *line = ghc_one_line(run, &missing);

	ARRAY_FOR_EACH(name, missing)
		fprintf(stderr, "Warning: %s not found in stats file\n", *name);
	fprintf(command->out, "%s\n", line);
	fflush(command->out);
	command->printed = true;
}

static bool take_line(void *context, struct line line)
{
	ghc_statistics_take(context, line);
	return true;
}

static struct error *print_runs(struct ghc_stats *command)
{
	CLEANUP(input_closep) struct input *input = NULL;
	struct ghc_statistics *statistics = &command->statistics;
	struct error *err = input_open(command->path, &input);

	statistics->listener = (struct ghc_listener){ .run_ended = print_run, .self = command };
	if (err || (err = input_each_line(input, take_line, statistics)))
		return err;
	ghc_statistics_end_run(statistics);
	if (!command->printed) {
		ghc_run_clear(&statistics->run);
		print_run(command, &statistics->run);
	}
	return ferror(command->out) ? error_new("cannot write the line") : NULL;
}

int command_ghc_stats(int argc, char **argv)
{
	struct ghc_stats command = { .out = stderr };

	argp_parse(&parser, argc, argv, 0, NULL, &command);
	return cli_finish(print_runs(&command));
}
