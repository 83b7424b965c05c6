#include <inttypes.h>

#include "cli/cli.h"
#include "input/input.h"
#include "logs/ghc/statistics.h"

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
	.doc = "Sum up GHC's statistics in one <<ghc: ... :ghc>> line a run, on standard error.\v"
	       "Example:\n  ./program +RTS -Sstats.txt && pausewatch ghc-stats stats.txt",
};

struct field {
	char text[48];
};

/* With the file's own decimals. A missing one is empty, and gets a warning if it has a name. */
static struct field field_of(struct ghc_figure figure, int64_t unit, const char *name)
{
	struct field field = { "" };

	if (!measured(figure.value)) {
		if (name)
			fprintf(stderr, "Warning: %s not found in stats file\n", name);
		return field;
	}
	int length = snprintf(field.text, sizeof(field.text), "%" PRId64, figure.value / unit);
	if (figure.resolution < unit)
		field.text[length++] = '.';
	for (int64_t worth = unit / 10; worth && worth >= figure.resolution; worth /= 10)
		field.text[length++] = (char)('0' + figure.value / worth % 10);
	return field;
}

/*
 * The script counted generation 0 alone, in the one wording that it knew: "collections in
 * generation 0". Only that wording gives no elapsed time, and no count of all collections.
 */
static struct ghc_figure gc_count(const struct ghc_run *run)
{
	const struct ghc_figure *youngest = run->generations[0].closing.of;

	if (measured(youngest[GHC_GENERATION_COUNT].value) &&
	    !measured(youngest[GHC_GENERATION_WALL].value) &&
	    !measured(run->closing.of[GHC_COLLECTIONS].value))
		return youngest[GHC_GENERATION_COUNT];
	return (struct ghc_figure){ ghc_run_collections(run), 1 };
}

static void print_run(void *self, const struct ghc_run *run)
{
	struct ghc_stats *command = self;
	const struct ghc_figure *of = run->closing.of;
	struct ghc_residency residency = ghc_run_row_residency(run);
	struct field bytes = field_of(of[GHC_ALLOCATED_BYTES], 1, "BytesAlloc");
	struct field count = field_of(gc_count(run), 1, "GCs");
	struct field memory = field_of(of[GHC_MEMORY_MIB], 1, NULL);
	struct field init = field_of(of[GHC_INIT_CPU], NS_PER_S, "InitTime");
	struct field init_wall = field_of(of[GHC_INIT_WALL], NS_PER_S, "InitElapsed");
	struct field mutator = field_of(of[GHC_MUTATOR_CPU], NS_PER_S, "MutTime");
	struct field mutator_wall = field_of(of[GHC_MUTATOR_WALL], NS_PER_S, "MutElapsed");
	struct field gc = field_of(of[GHC_GC_CPU], NS_PER_S, "GcTime");
	struct field gc_wall = field_of(of[GHC_GC_WALL], NS_PER_S, "GcElapsed");

	if (!measured(residency.samples))
		residency = ghc_run_closing_residency(run);
	fprintf(command->out,
		"<<ghc: %s bytes, %s GCs, %" PRId64 "/%" PRId64 " avg/max bytes residency (%" PRId64
		" samples), %sM in use, %s INIT (%s elapsed), %s MUT (%s elapsed), "
		"%s GC (%s elapsed) :ghc>>\n",
		bytes.text, count.text, measure_max(residency.mean_bytes, 0),
		measure_max(residency.max_bytes, 0), measure_max(residency.samples, 0), memory.text,
		init.text, init_wall.text, mutator.text, mutator_wall.text, gc.text, gc_wall.text);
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
	if (err || (err = log_each_line(input_fd(input), take_line, statistics)))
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
