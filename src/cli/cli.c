#include "cli/cli.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/quantity.h"
#include "base/source_file.h"
#include "base/text.h"

void cli_say(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	CLEANUP_FREE char *message = must_vformat(format, args);
	va_end(args);

	CLEANUP_FREE char *printable = text_printable(message);
	fprintf(stderr, "pausewatch: %s\n", printable);
}

void cli_say_notes(struct strings *notes)
{
	ARRAY_FOR_EACH(note, *notes)
		cli_say("%s", *note);
	strings_clear(notes);
}

int cli_finish(struct error *err)
{
	if (!err)
		return EXIT_SUCCESS;
	cli_say("%s", err->message);
	error_free(err);
	return EXIT_FAILURE;
}

int64_t cli_duration(const struct argp_state *state, const char *option, const char *text)
{
	int64_t ns = 0;

	if (!quantity_duration(text, &ns) || ns <= 0)
		argp_error(state, "%s takes a time such as 500ms, 30s or 2m, not '%s'", option,
			   text);
	return ns;
}

int64_t cli_integer(const struct argp_state *state, const char *option, const char *text,
		    int64_t least, int64_t most)
{
	int64_t value;

	if (!quantity_integer(text, least, most, &value))
		argp_error(state,
			   "%s takes a whole number from %" PRId64 " to %" PRId64 ", not '%s'",
			   option, least, most, text);
	return value;
}

double cli_read_percent(const char *text)
{
	char *end;
	double percent = strtod(text, &end);

	return end != text && !end[*end == '%'] && percent >= 0 && isfinite(percent) ? percent
										     : NAN;
}

double cli_percent(const struct argp_state *state, const char *option, const char *text, int most)
{
	double percent = cli_read_percent(text);

	if (!(percent <= most))
		argp_error(state, "%s takes a percentage from 0 to %d, not '%s'", option, most,
			   text);
	return percent;
}

void cli_source_directory(const struct argp_state *state, const char *text,
			  struct strings *directories)
{
	CLEANUP(error_freep) struct error *err = source_directories_add(directories, text);

	if (err)
		argp_error(state, "%s", err->message);
}

int cli_choice(const struct argp_state *state, const char *option, const char *text,
	       const char *choices)
{
	const char *choice = choices;

	for (int index = 0; *choice; index++) {
		size_t length = strcspn(choice, "|");

		if (strlen(text) == length && !strncmp(choice, text, length))
			return index;
		choice += length + (choice[length] == '|');
	}
	argp_error(state, "%s takes one of %s, not '%s'", option, choices, text);
	return 0;
}
