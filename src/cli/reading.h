/* What the commands that read recordings and logs share: their files, a selection, and -o. */
#pragma once

#include <argp.h>

#include "analysis/selection.h"
#include "analysis/summary.h"

#define APP_OPTION_HELP \
	"Charge what gems and libraries cost to the lines in FOLDER that called them"

struct reading {
	struct strings paths;
	struct selection selection;
	const char *output;
	const char *app; /* The application's folder, or NULL. */
	const char *request_log; /* A CSV file of requests to join, or NULL. */
	const char *request; /* Only the samples in requests of this name count; or NULL. */
	bool guesses_app; /* Off for JSON, so that what scripts read does not change. */
};

/* A child parser; its input is a zeroed struct reading. */
extern const struct argp reading_parser;

/* Fills and finishes the summary. The further sinks, which may be none, get the events too. */
[[nodiscard]] struct error *reading_summarise(const struct reading *reading,
					      struct summary *summary, struct fan_out further);

/* What was read, for a message. */
const char *reading_name(const struct reading *reading);

/* Has `write` fill the output, and releases the reading. Returns the exit status. */
int reading_deliver(struct reading *reading, struct error *(*write)(void *context, FILE *out),
		    void *context);
