#include "output/comparison/home_paths.h"

#include <stdlib.h>

#include "base/text.h"

#define SEPARATORS " '\"=:,;()"

/* The length of the home folder that the text starts with, or 0. */
static size_t home_length(const char *text, const char *home)
{
	size_t length = home ? strlen(home) : 0;

	while (length && home[length - 1] == '/')
		length--;
	if (length && !strncmp(text, home, length) && strchr("/" SEPARATORS, text[length]))
		return length;
	if (!text_starts_with(text, "/home/"))
		return 0;
	length = strcspn(text + strlen("/home/"), "/" SEPARATORS);
	return length ? strlen("/home/") + length : 0;
}

/* A path starts a word, or follows an option such as -I. */
static bool may_start_path(const char *text, const char *at)
{
	return at == text || strchr(SEPARATORS, at[-1]) ||
	       (at - text >= 3 && at[-3] == ' ' && at[-2] == '-');
}

static void hide_in(char *text, const char *home)
{
	for (char *at = text; at && (at = strchr(at, '/')); at++) {
		size_t length = may_start_path(text, at) ? home_length(at, home) : 0;

		if (!length)
			continue;
		*at = '~';
		memmove(at + 1, at + length, strlen(at + length) + 1);
	}
}

void section_hide_home_paths(struct section *section)
{
	const char *home = getenv("HOME");

	ARRAY_FOR_EACH(block, section->blocks) {
		hide_in(block->text, home);
		ARRAY_FOR_EACH(cell, block->table.cells)
			hide_in(cell->text, home);
	}
}
