/* Cuts bytes into cleaned lines, as they arrive. */
#pragma once

#include "logs/log.h"

#define LONGEST_LINE ((size_t)1 << 20)

/* Starts zeroed. */
struct line_splitter {
	char *buffer;
	size_t start, end;
	int64_t number; /* Of the line last given. */
	bool dirty, after_return;
};

/* Where to put the next bytes, and how many fit. Then say how many came. */
char *line_splitter_room(struct line_splitter *splitter, size_t *size);
/* Fails if a line is longer than LONGEST_LINE. */
[[nodiscard]] struct error *line_splitter_fill(struct line_splitter *splitter, size_t size);

/* The line holds until the next call. At the end of the input, the unterminated rest is one too. */
bool line_splitter_next(struct line_splitter *splitter, bool at_end, struct line *line);

void line_splitter_deinit(struct line_splitter *splitter);
