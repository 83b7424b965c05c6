/*
 * An export with the newest entry first is read backwards. If each entry had several lines, and
 * kept them in order, they then come out last line first. This finds that out, and mends it.
 */
#pragma once

#include "input/spool.h"

/* Starts zeroed, but for the format. */
struct order_vote {
	const struct log_format *format;
	char previous[512];
	int64_t in_order; /* Negative if the lines of records come last first. */
};

/* A line_taker. */
bool order_vote_take(void *vote, struct line line, int64_t number);

/* Starts zeroed, but for the first three. */
struct regrouping {
	const struct log_format *format;
	line_taker *take;
	void *context;
	ARRAY(struct held_line) held;
	size_t held_bytes;
};

/* A line_taker. It holds lines back until the first of their record comes. */
bool regrouping_take(void *regrouping, struct line line, int64_t number);
/* Passes on what is left, and frees it. */
void regrouping_finish(struct regrouping *regrouping);
