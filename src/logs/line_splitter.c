#include "logs/line_splitter.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "logs/cleaning.h"

/* Small enough to stay in the cache between being read and being parsed. */
#define READ_SIZE ((size_t)128 << 10)
#define FIRST_READ_SIZE ((size_t)16 << 10)

char *line_splitter_room(struct line_splitter *splitter, size_t *size)
{
	splitter->end -= splitter->start;
	if (splitter->start)
		memmove(splitter->buffer, splitter->buffer + splitter->start, splitter->end);
	splitter->start = 0;
	/* A folder may hold thousands of small files, so the buffer starts small. */
	*size = splitter->capacity ? READ_SIZE : FIRST_READ_SIZE;
	if (splitter->end + *size >= splitter->capacity) {
		splitter->capacity = 2 * splitter->end + *size + 1;
		splitter->buffer = must(realloc(splitter->buffer, splitter->capacity));
	}
	return splitter->buffer + splitter->end;
}

/* Rotation can leave any number of NULs. A lone CR ends a line, as in a progress bar. */
static size_t normalise_line_ends(struct line_splitter *splitter, char *bytes, size_t size)
{
	size_t kept = 0;

	for (size_t i = 0; i < size; i++) {
		char byte = bytes[i];

		if (byte && !(splitter->after_return && (byte == '\n' || byte == '\r')))
			bytes[kept++] = (char)(byte == '\r' ? '\n' : byte);
		splitter->after_return = byte == '\r';
	}
	return kept;
}

struct error *line_splitter_fill(struct line_splitter *splitter, size_t size)
{
	char *fresh = splitter->buffer + splitter->end;

	if (splitter->after_return || cleaning_is_needed(fresh, size)) {
		size = normalise_line_ends(splitter, fresh, size);
		splitter->dirty = cleaning_is_needed(splitter->buffer, splitter->end + size);
	} else if (splitter->dirty) {
		splitter->dirty = cleaning_is_needed(splitter->buffer, splitter->end);
	}
	const char *line_end = memchr(fresh, '\n', size);
	splitter->end += size;
	if ((line_end ? (size_t)(line_end - splitter->buffer) : splitter->end) <= LONGEST_LINE)
		return NULL;
	splitter->end = 0;
	return error_new("line %" PRId64 " is longer than 1 MiB, which is too long for a GC log; "
			 "if it is one, shorten its lines with `cut -b -100000`",
			 splitter->number + 1);
}

struct line line_splitter_tidy(const struct line_splitter *splitter, char *text, struct line line)
{
	size_t length = splitter->dirty ? clean_characters(text, line.length) : line.length;

	for (; *text == ' '; text++)
		length--;
	for (; length && text[length - 1] == ' '; line.trailing_spaces++)
		text[--length] = '\0';
	line.text = text;
	line.length = length;
	return line;
}

void line_splitter_deinit(struct line_splitter *splitter)
{
	free(splitter->buffer);
}
