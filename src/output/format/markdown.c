#include "output/format/markdown.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

#include "base/memory.h"

/* Inside a word an underscore has no meaning, and RUBY_GC_MALLOC_LIMIT reads better unescaped. */
static bool needs_escape(const char *text, const char *c)
{
	if (*c == '_')
		return c == text || !isalnum((unsigned char)c[-1]) || !isalnum((unsigned char)c[1]);
	if (*c == '-' || *c == '+')
		return c == text && (c[1] == ' ' || c[1] == *c);
	return strchr("\\`*[]<>|&~#$", *c);
}

char *markdown_escaped(const char *text)
{
	char *escaped = must_calloc(strlen(text) + 1, strlen("@&#8203;"));
	char *out = escaped;

	for (const char *c = text; *c; c++) {
		if (needs_escape(text, c))
			*out++ = '\\';
		*out++ = *c;
		/*
		 * In a pull request "@name" would notify that user; a zero-width space prevents it.
		 */
		if (*c == '@' && isalnum((unsigned char)c[1]))
			out = stpcpy(out, "&#8203;");
	}
	return escaped;
}
