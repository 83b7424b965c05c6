/* Cuts bytes into cleaned lines, as they arrive. */
#pragma once

#include "logs/log.h"

#define LONGEST_LINE ((size_t)1 << 20)

/* Starts zeroed. */
struct line_splitter {
	char *buffer;
	size_t start, end, capacity;
	int64_t number; /* Of the line last given. */
	bool dirty, after_return;
};

/* Where to put the next bytes, and how many fit. Then say how many came. */
char *line_splitter_room(struct line_splitter *splitter, size_t *size);
/* Fails if a line is longer than LONGEST_LINE. */
[[nodiscard]] struct error *line_splitter_fill(struct line_splitter *splitter, size_t size);

/* For line_splitter_next, which is inline because it runs for every line. */
struct line line_splitter_tidy(const struct line_splitter *splitter, char *text, struct line line);

/* The line holds until the next call. At the end of the input, the unterminated rest is one too. */
static inline bool line_splitter_next(struct line_splitter *splitter, bool at_end,
				      struct line *line)
{
	size_t length = splitter->end - splitter->start;

	if (!length)
		return false;
	char *text = splitter->buffer + splitter->start;
	const char *line_end = memchr(text, '\n', length);
	if (!line_end && !at_end)
		return false;
	length = line_end ? (size_t)(line_end - text) : length;
	splitter->start += length + (line_end != NULL);
	splitter->number++;
	text[length] = '\0';

	*line = (struct line){ text, length, !line_end, 0 };
	if (splitter->dirty || *text == ' ' || (length && text[length - 1] == ' '))
		*line = line_splitter_tidy(splitter, text, *line);
	return true;
}

void line_splitter_deinit(struct line_splitter *splitter);
