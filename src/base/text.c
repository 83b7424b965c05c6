#include "base/text.h"

#include <locale.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "base/memory.h"

#define REPLACEMENT "\xef\xbf\xbd"

/* The length of the character at text, or 0 if it is not well-formed UTF-8. */
static size_t decode(const char *text, uint32_t *code)
{
	static const uint32_t smallest[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const unsigned char *bytes = (const unsigned char *)text;
	size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;

	*code = bytes[0];
	if (bytes[0] < 0x80)
		return 1;
	if (bytes[0] < 0xc0 || bytes[0] > 0xf4)
		return 0;
	*code &= 0xffU >> (length + 1);
	for (size_t i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		*code = *code << 6 | (bytes[i] & 0x3f);
	}
	bool surrogate = *code >= 0xd800 && *code <= 0xdfff;
	return *code < smallest[length] || *code > 0x10ffff || surrogate ? 0 : length;
}

static bool is_control(uint32_t code)
{
	return code < 0x20 || (code >= 0x7f && code <= 0x9f) ||
	       (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

static char *repaired(const char *text, bool keep_controls)
{
	char *copy = must_calloc(strlen(text) + 1, strlen(REPLACEMENT));
	char *out = copy;

	while (*text) {
		uint32_t code;
		size_t length = decode(text, &code);

		if (length && (keep_controls || !is_control(code)))
			out = mempcpy(out, text, length);
		else
			out = stpcpy(out, *text == '\t' || *text == '\n' ? " " : REPLACEMENT);
		text += length ? length : 1;
	}
	return copy;
}

char *text_valid(const char *text)
{
	return repaired(text, true);
}

char *text_printable(const char *text)
{
	return repaired(text, false);
}

/* The tool runs in the C locale, so that numbers print alike everywhere; widths need UTF-8's. */
static size_t character_width(uint32_t code)
{
	static locale_t utf8;

	if (code < 0x300)
		return 1;
	if (!utf8)
		utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
	locale_t previous = uselocale(utf8);
	int width = wcwidth((wchar_t)code);
	uselocale(previous);
	return width < 0 ? 1 : (size_t)width;
}

/* Returns the bytes that fit in *width columns, and sets *width to the columns they take. */
static size_t fitting_bytes(const char *text, size_t *width)
{
	size_t bytes = 0, used = 0;

	while (text[bytes]) {
		uint32_t code;
		size_t length = decode(text + bytes, &code);
		size_t columns = character_width(code);

		if (used + columns > *width)
			break;
		used += columns;
		bytes += length ? length : 1;
	}
	*width = used;
	return bytes;
}

size_t text_width(const char *text)
{
	size_t width = SIZE_MAX;

	fitting_bytes(text, &width);
	return width;
}

char *text_shortened(const char *text, size_t width)
{
	CLEANUP_FREE char *printable = text_printable(text);

	if (text_width(printable) <= width)
		return TAKE(printable);
	width -= strlen("...");
	return must_format("%.*s...", (int)fitting_bytes(printable, &width), printable);
}

bool text_starts_with(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *text, const char *suffix)
{
	size_t length = strlen(text), wanted = strlen(suffix);

	return length >= wanted && strcmp(text + length - wanted, suffix) == 0;
}

bool text_equal(const char *a, const char *b)
{
	return a == b || (a && b && strcmp(a, b) == 0);
}

char *text_shell_join(char *const *words)
{
	char *line = NULL;
	size_t size;
	FILE *out = must(open_memstream(&line, &size));

	for (char *const *word = words; *word; word++) {
		bool plain = **word && !strpbrk(*word, " \t\n'\"\\$`!*?[]{}()<>|&;#~");

		fputs(word == words ? "" : " ", out);
		fputs(plain ? "" : "'", out);
		for (const char *c = *word; *c; c++) {
			if (*c == '\'')
				fputs("'\\''", out);
			else
				fputc(*c, out);
		}
		fputs(plain ? "" : "'", out);
	}
	fclose(out);
	return must(line);
}
