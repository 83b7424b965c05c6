#include "logs/line_splitter.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "logs/cleaning.h"
#include "logs/scan.h"

/* Small enough to stay in the cache between being read and being parsed. */
#define READ_SIZE ((size_t)128 << 10)

char *lines_room(struct lines *lines, size_t *size)
{
	if (!lines->buffer)
		lines->buffer = must_calloc(LINES_LONGEST + READ_SIZE + 1, 1);
	lines->end -= lines->start;
	memmove(lines->buffer, lines->buffer + lines->start, lines->end);
	lines->start = 0;
	*size = READ_SIZE;
	return lines->buffer + lines->end;
}

/* Rotation can leave any number of NULs. A lone CR ends a line, as in a progress bar. */
static size_t mend_line_ends(struct lines *lines, char *bytes, size_t size)
{
	size_t kept = 0;

	for (size_t i = 0; i < size; i++) {
		char byte = bytes[i];

		if (byte && !(lines->after_return && (byte == '\n' || byte == '\r')))
			bytes[kept++] = (char)(byte == '\r' ? '\n' : byte);
		lines->after_return = byte == '\r';
	}
	return kept;
}

struct error *lines_fill(struct lines *lines, size_t size)
{
	char *fresh = lines->buffer + lines->end;

	if (lines->after_return || cleaning_is_needed(fresh, size)) {
		size = mend_line_ends(lines, fresh, size);
		lines->dirty = cleaning_is_needed(lines->buffer, lines->end + size);
	} else if (lines->dirty) {
		lines->dirty = cleaning_is_needed(lines->buffer, lines->end);
	}
	const char *line_end = memchr(fresh, '\n', size);
	lines->end += size;
	if ((line_end ? (size_t)(line_end - lines->buffer) : lines->end) <= LINES_LONGEST)
		return NULL;
	lines->end = 0;
	return error_new("line %" PRId64
			 " is longer than 1 MiB, which no GC log's is; if the file is "
			 "one, `cut -b -100000` it first",
			 lines->number + 1);
}

/* Most lines of a large log start with a decorator or a number, and so have no prefix. */
static bool may_have_prefix(const char *text, size_t length)
{
	if (text[0] == '[')
		return text[1] == 'p';
	return !is_digit(text[0]) || (length > 4 && text[4] == '-');
}

static char *skip_spaces(char *text, size_t *length)
{
	for (; *text == ' '; text++)
		--*length;
	return text;
}

bool lines_next(struct lines *lines, bool at_end, struct line *line)
{
	size_t length = lines->end - lines->start;

	if (!length)
		return false;
	char *text = lines->buffer + lines->start;
	const char *line_end = memchr(text, '\n', length);
	if (!line_end && !at_end)
		return false;
	length = line_end ? (size_t)(line_end - text) : length;
	lines->start += length + (line_end != NULL);
	lines->number++;
	text[length] = '\0';

	if (lines->dirty)
		length = clean_characters(text, length);
	text = skip_spaces(text, &length);
	if (may_have_prefix(text, length))
		text = skip_spaces(clean_prefix(text, &length), &length);
	while (length && text[length - 1] == ' ')
		text[--length] = '\0';
	*line = (struct line){ text, length, !line_end };
	return true;
}

void lines_deinit(struct lines *lines)
{
	free(lines->buffer);
}
