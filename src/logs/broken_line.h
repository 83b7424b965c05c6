/* Joins a record that was wrapped, or that the program's own output cut in two. */
#pragma once

#include "logs/log.h"

#define LONGEST_JOINED_LINE 2048

/* Wrapping at a word loses a space, and wrapping at a column does not. Both are tried. */
struct broken_line {
	const struct log_format *format; /* NULL if no line is waiting. */
	char spaced[LONGEST_JOINED_LINE], tight[LONGEST_JOINED_LINE];
	char joined[LONGEST_JOINED_LINE];
	size_t own_length;
	int pieces;
};

enum joining { JOINING_DONE, JOINING_GOES_ON, JOINING_FAILED };

/* False if the line is too long to wait. */
bool broken_line_begin(struct broken_line *broken, const struct log_format *format,
		       struct line line, size_t own_length);

/* When done, *line is the whole record. On failure, the line is no piece of it. */
enum joining broken_line_add(struct broken_line *broken, struct line *line);
