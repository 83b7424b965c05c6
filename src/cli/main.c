#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"
#include "config.h"

static const struct command {
	const char *name;
	int (*run)(int argc, char **argv);
	const char *purpose;
} commands[] = {
	{ "record", command_record, "Run a program and record every garbage collection" },
	{ "report", command_report, "Tell what garbage collection cost" },
	{ "annotate", command_annotate, "Show the CPU or GC time of each source line" },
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
	      "`pausewatch COMMAND --help` lists a command's options.\n",
	      out);
}

/* Otherwise a file of ours could become stderr. A program that we start still finds them closed. */
static void occupy_standard_descriptors(void)
{
	int fd;

	while ((fd = open("/dev/null", O_RDONLY | O_CLOEXEC)) >= 0 && fd <= STDERR_FILENO)
		continue;
	closep(&fd);
}

static int run(const struct command *command, int argc, char **argv)
{
	static char name[32];

	snprintf(name, sizeof(name), "pausewatch %s", command->name);
	argv[0] = name;
	return command->run(argc, argv);
}

int main(int argc, char **argv)
{
	occupy_standard_descriptors();
	argp_err_exit_status = EXIT_USAGE;
	if (argc < 2) {
		print_usage(stderr);
		return EXIT_USAGE;
	}
	if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help")) {
		print_usage(stdout);
		return EXIT_SUCCESS;
	}
	if (!strcmp(argv[1], "--version") || !strcmp(argv[1], "-V")) {
		puts("pausewatch " PAUSEWATCH_VERSION);
		return EXIT_SUCCESS;
	}
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		if (!strcmp(argv[1], commands[i].name))
			return run(&commands[i], argc - 1, argv + 1);
	cli_say("there is no command '%s'; `pausewatch --help` lists them", argv[1]);
	return EXIT_USAGE;
}
