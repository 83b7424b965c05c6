/*
 * Cuts a file into parts. A part is the lines of one origin, such as a pod or a process, oldest
 * first and *bare*: without prefixes or envelopes.
 *
 * A first pass looks at the start of the file. If its records there are bare and in order, the file
 * is one part, and is later read directly, at no further cost. Otherwise the first pass learns the
 * file's prefixes, and a second sorts its lines into the spool.
 */
#pragma once

#include "input/members.h"
#include "input/spool.h"
#include "input/survey.h"

struct part {
	struct member *member;
	char *origin; /* "" if nothing names it. */
	char *title;
	struct track *track; /* NULL if the part is its whole file. */
	bool newest_first;
	/* Set if the records are newest first, but the lines of each are in order. */
	const struct log_format *regrouped_format;
	const struct log_format *binary_format;
	struct survey survey;
	bool done;
};

/* Starts zeroed. Parts never move. */
struct parts {
	struct members members;
	struct spool spool;
	ARRAY(struct part *) list;
};

/* Adds at least one part, which may hold nothing that we read. */
[[nodiscard]] struct error *parts_add(struct parts *parts, struct member *member);
void parts_deinit(struct parts *parts);

/* NULL if it holds nothing that we read. */
const struct log_format *part_format(const struct part *part);

[[nodiscard]] struct error *part_each_line(const struct parts *parts, const struct part *part,
					   line_taker *take, void *context);
