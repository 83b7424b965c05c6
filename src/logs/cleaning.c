#include "logs/cleaning.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "logs/scan.h"

bool cleaning_is_needed(const char *bytes, size_t size)
{
	typedef signed char chunk __attribute__((vector_size(16)));
	chunk odd = { 0 }, next;
	size_t i = 0;

#pragma GCC unroll 8
	for (size_t whole = size - size % sizeof(next); i < whole; i += sizeof(next)) {
		memcpy(&next, bytes + i, sizeof(next));
		odd |= (next < ' ') ^ (next == '\n');
	}
	for (; i < size; i++)
		if ((signed char)bytes[i] < ' ' && bytes[i] != '\n')
			return true;
	for (i = 0; i < sizeof(odd); i++)
		if (odd[i])
			return true;
	return false;
}

/* The length of the character or sequence at text if it is to go, with what replaces it. */
static size_t unwanted(const unsigned char *text, char *replacement)
{
	*replacement = '\0';
	if (text[0] == '\033' && text[1] == '[') {
		size_t length = 2 + strspn((const char *)text + 2, "0123456789;:?");

		return length + (isalpha(text[length]) != 0);
	}
	if (!strncmp((const char *)text, "\xef\xbb\xbf", 3) ||
	    !strncmp((const char *)text, "\xe2\x80\x8b", 3))
		return 3;
	if (text[0] < ' ' && text[0] != '\t')
		return 1;
	*replacement = ' ';
	if (text[0] == '\t' || (text[0] == 0xc2 && text[1] == 0xa0))
		return text[0] == '\t' ? 1 : 2;
	if (text[0] == 0xe2 && text[1] == 0x80 &&
	    ((text[2] >= 0x80 && text[2] <= 0x8a) || text[2] == 0xaf))
		return 3;
	return 0;
}

size_t clean_characters(char *text, size_t length)
{
	size_t kept = 0;

	for (size_t i = 0; i < length;) {
		const unsigned char *c = (const unsigned char *)text + i;
		/* A lone 0xa0 is Windows' non-breaking space. */
		bool lone_space = *c == 0xa0 && (!kept || (unsigned char)text[kept - 1] < 0x80);
		char replacement = ' ';
		size_t skipped = lone_space               ? 1
				 : *c >= ' ' && *c < 0x80 ? 0
							  : unwanted(c, &replacement);

		if (!skipped)
			text[kept++] = text[i++];
		else if (replacement)
			text[kept++] = replacement;
		i += skipped;
	}
	text[kept] = '\0';
	return kept;
}

/* The character that the markup at *at stands for, or NUL. */
static char scan_markup(const char **at)
{
	static const char *const markup[][2] = {
		{ "&gt;", ">" },     { "&lt;", "<" },   { "&quot;", "\"" }, { "&nbsp;", " " },
		{ "&#62;", ">" },    { "&#60;", "<" },  { "&#34;", "\"" },  { "&#160;", " " },
		{ "&#x3E;", ">" },   { "&#x3e;", ">" }, { "&#x3C;", "<" },  { "&#x3c;", "<" },
		{ "&#43;", "+" },    { "&#64;", "@" },  { "&#39;", "'" },   { "&amp;gt;", ">" },
		{ "&amp;lt;", "<" }, { "&amp;", "&" },  { "<br>", " " },    { "<br/>", " " },
		{ "<br />", " " },
	};

	for (size_t i = 0; i < ARRAY_SIZE(markup); i++)
		if (scan_text(at, markup[i][0]))
			return *markup[i][1];
	return '\0';
}

bool cleaning_has_markup(const char *text)
{
	if (strstr(text, "<br"))
		return true;
	if (!strchr(text, '&') || (*text == '<' && strstr(text, "=\"")))
		return false;
	for (; (text = strchr(text, '&')); text++)
		if (scan_markup(&(const char *){ text }))
			return true;
	return false;
}

void clean_markup(char *text)
{
	char *end = text;

	for (const char *at = text; *at;) {
		char plain = (char)(*at == '&' || *at == '<' ? scan_markup(&at) : '\0');

		*end++ = (char)(plain ?: *at++);
	}
	while (end > text && end[-1] == ' ')
		end--;
	*end = '\0';
}
