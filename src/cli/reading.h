/* What the commands that read recordings and logs share: their files, a selection, and -o. */
#pragma once

#include <argp.h>

#include "analysis/selection.h"
#include "analysis/summary.h"

struct reading {
	struct strings paths;
	struct selection selection;
	const char *output;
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
