/* Cuts bytes into cleaned lines, as they arrive. */
#pragma once

#include "logs/log.h"

#define LINES_LONGEST ((size_t)1 << 20)

/* Starts zeroed. */
struct lines {
	char *buffer;
	size_t start, end;
	int64_t number; /* Of the line last given. */
	bool dirty, after_return;
};

/* Where to put the next bytes, and how many fit. Then say how many came. */
char *lines_room(struct lines *lines, size_t *size);
/* Fails if a line is longer than LINES_LONGEST. */
[[nodiscard]] struct error *lines_fill(struct lines *lines, size_t size);

/* The line holds until the next call. At the end of the input, the unterminated rest is one too. */
bool lines_next(struct lines *lines, bool at_end, struct line *line);

void lines_deinit(struct lines *lines);
