/* What the commands share. Only this folder prints messages and picks exit statuses. */
#pragma once

#include <argp.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

#define EXIT_USAGE 2
#define DEFAULT_RECORDING "pausewatch.pause"

/* Each takes its own name as argv[0], and returns the exit status. */
int command_annotate(int argc, char **argv);
int command_bench(int argc, char **argv);
int command_compare(int argc, char **argv);
int command_export(int argc, char **argv);
int command_ghc_stats(int argc, char **argv);
int command_heap(int argc, char **argv);
int command_record(int argc, char **argv);
int command_report(int argc, char **argv);
int command_tune(int argc, char **argv);

/* A line on stderr, after "pausewatch: ". */
PRINTF_LIKE(1) void cli_say(const char *format, ...);

/* Prints each note as cli_say does, and clears the list. For formats with no place for notes. */
void cli_say_notes(struct strings *notes);

/* Prints and frees the error, if there is one. Returns the exit status. */
int cli_finish(struct error *err);

/* Option values. A bad one ends the tool with a usage error. */
int64_t cli_duration(const struct argp_state *state, const char *option, const char *text);
int64_t cli_integer(const struct argp_state *state, const char *option, const char *text,
		    int64_t least, int64_t most);
double cli_percent(const struct argp_state *state, const char *option, const char *text, int most);
void cli_source_directory(const struct argp_state *state, const char *text,
			  struct strings *directories);
/* The choices are separated by '|'. Returns the index of the one named. */
int cli_choice(const struct argp_state *state, const char *option, const char *text,
	       const char *choices);

/* "5" or "2.5%". NAN for anything else, and for a negative number. */
double cli_read_percent(const char *text);
