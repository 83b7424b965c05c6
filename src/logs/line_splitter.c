#include "logs/line_splitter.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "logs/cleaning.h"

/* Small enough to stay in the cache between being read and being parsed. */
#define READ_SIZE ((size_t)128 << 10)

char *line_splitter_room(struct line_splitter *splitter, size_t *size)
{
	if (!splitter->buffer)
		splitter->buffer = must_calloc(LONGEST_LINE + READ_SIZE + 1, 1);
	splitter->end -= splitter->start;
	memmove(splitter->buffer, splitter->buffer + splitter->start, splitter->end);
	splitter->start = 0;
	*size = READ_SIZE;
	return splitter->buffer + splitter->end;
}

/* Rotation can leave any number of NULs. A lone CR ends a line, as in a progress bar. */
static size_t mend_line_ends(struct line_splitter *splitter, char *bytes, size_t size)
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
		size = mend_line_ends(splitter, fresh, size);
		splitter->dirty = cleaning_is_needed(splitter->buffer, splitter->end + size);
	} else if (splitter->dirty) {
		splitter->dirty = cleaning_is_needed(splitter->buffer, splitter->end);
	}
	const char *line_end = memchr(fresh, '\n', size);
	splitter->end += size;
	if ((line_end ? (size_t)(line_end - splitter->buffer) : splitter->end) <= LONGEST_LINE)
		return NULL;
	splitter->end = 0;
	return error_new("line %" PRId64
			 " is longer than 1 MiB, which no GC log's is; if the file is "
			 "one, `cut -b -100000` it first",
			 splitter->number + 1);
}

static char *skip_spaces(char *text, size_t *length)
{
	for (; *text == ' '; text++)
		--*length;
	return text;
}

bool line_splitter_next(struct line_splitter *splitter, bool at_end, struct line *line)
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

	if (splitter->dirty)
		length = clean_characters(text, length);
	text = skip_spaces(text, &length);

	size_t untrimmed = length;
	while (length && text[length - 1] == ' ')
		text[--length] = '\0';
	*line = (struct line){ text, length, !line_end, (uint32_t)(untrimmed - length) };
	return true;
}

void line_splitter_deinit(struct line_splitter *splitter)
{
	free(splitter->buffer);
}
