/*
 * Takes a program's lines out of what is known to wrap them: the prefixes of kubectl, Compose,
 * journald and a container runtime, the JSON and CSV of log services, the long forms of journalctl,
 * and HTML's escapes.
 */
#pragma once

#include "input/byte_stream.h"
#include "logs/log.h"

struct opened_line {
	struct line line;
	int64_t number; /* Of the line in the file. */
	const char *origin; /* "" if nothing names it. */
	bool was_wrapped;
	bool is_named_by_entry; /* A field of its entry is part of the origin. */
	bool is_in_broken_entry; /* One of several lines that made no entry. */
	bool follows; /* It is in one entry with the line before it. */
};

/* Gives each line, which is lent for the call, for as long as `take` returns true. */
[[nodiscard]] struct error *
envelopes_each_line(struct byte_stream *stream,
		    bool (*take)(void *context, const struct opened_line *line), void *context);

/* Whether the line looks like all or part of an entry, although it was not parsed as one. */
bool envelopes_may_be_broken_entry(const struct opened_line *opened);
