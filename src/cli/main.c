#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/cli.h"
#include "config.h"

static const struct command {
	const char *name;
	int (*run)(int argc, char **argv);
	const char *purpose;
} commands[] = {
	{ "record", command_record, "Run a program and record every garbage collection" },
	{ "report", command_report, "Show what garbage collection cost, and what to do about it" },
	{ "annotate", command_annotate,
	  "Show the CPU time, GC time or allocations of each source line" },
	{ "heap", command_heap, "Show what holds the memory, or what grew" },
	{ "tune", command_tune, "Find GC settings that are proved to help" },
	{ "bench", command_bench, "Measure whether a change helped" },
	{ "compare", command_compare, "Compare saved results, recordings or logs" },
	{ "export", command_export, "Convert for Perfetto, pprof or a flame graph" },
	{ "ghc-stats", command_ghc_stats, "Condense GHC's statistics to one line" },
};

static void print_usage(FILE *out)
{
	fputs("Usage: pausewatch COMMAND [OPTION...]\n\n", out);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		fprintf(out, "  %-10s %s\n", commands[i].name, commands[i].purpose);
	fputs("\nExample:\n  pausewatch record -- ruby app.rb\n\n"
	      "`pausewatch help COMMAND` lists a command's options.\n",
	      out);
}

/*
 * Fills closed standard descriptors, or a file that we open could become our stderr. A program that
 * we start still finds them closed.
 */
static void occupy_standard_descriptors(void)
{
	int fd;

	while ((fd = open("/dev/null", O_RDONLY | O_CLOEXEC)) >= 0 && fd <= STDERR_FILENO)
		continue;
	closep(&fd);
}

/* Whether the words differ by at most `edits` insertions, deletions, changes or swaps. */
/* NOLINTNEXTLINE(misc-no-recursion): no deeper than `edits` */
static bool is_within(const char *typed, const char *name, int edits)
{
	for (; *typed && *typed == *name; typed++)
		name++;
	if (!*typed || !*name)
		return strlen(typed) + strlen(name) <= (size_t)edits;
	if (edits-- == 0)
		return false;
	if (typed[0] == name[1] && typed[1] == name[0] && is_within(typed + 2, name + 2, edits))
		return true;
	return is_within(typed + 1, name, edits) || is_within(typed, name + 1, edits) ||
	       is_within(typed + 1, name + 1, edits);
}

static const char *nearest_command(const char *typed)
{
	enum { MOST_EDITS = 2, SHORTEST_PREFIX = 3 };

	for (int edits = 0; edits <= MOST_EDITS; edits++)
		for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
			const char *name = commands[i].name;

			if (is_within(typed, name, edits) || text_starts_with(typed, name) ||
			    (strlen(typed) >= SHORTEST_PREFIX && text_starts_with(name, typed)))
				return name;
		}
	return NULL;
}

static int refuse_command(const char *typed)
{
	const char *nearest = nearest_command(typed);

	if (nearest)
		cli_say("there is no command '%s'; did you mean '%s'?", typed, nearest);
	else
		cli_say("there is no command '%s'; `pausewatch --help` lists them", typed);
	return EXIT_USAGE;
}

/* Runs the command that argv[0] names. */
static int run(int argc, char **argv)
{
	static char name[32];

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (strcmp(argv[0], commands[i].name) != 0)
			continue;
		snprintf(name, sizeof(name), "pausewatch %s", commands[i].name);
		argv[0] = name;
		return commands[i].run(argc, argv);
	}
	return refuse_command(argv[0]);
}

static bool asks_for_help(const char *word)
{
	return !strcmp(word, "--help") || !strcmp(word, "-h") || !strcmp(word, "help");
}

int main(int argc, char **argv)
{
	occupy_standard_descriptors();
	argp_err_exit_status = EXIT_USAGE;
	if (argc < 2) {
		print_usage(stderr);
		return EXIT_USAGE;
	}
	if (asks_for_help(argv[1])) {
		if (argc > 2 && !asks_for_help(argv[2]))
			return run(2, (char *[]){ argv[2], "--help", NULL });
		print_usage(stdout);
		return EXIT_SUCCESS;
	}
	if (!strcmp(argv[1], "--version") || !strcmp(argv[1], "-V")) {
		puts("pausewatch " PAUSEWATCH_VERSION);
		return EXIT_SUCCESS;
	}
	return run(argc - 1, argv + 1);
}
