#include "logs/cleaning.h"

#include <ctype.h>
#include <string.h>

#include "base/json.h"
#include "logs/scan.h"

bool cleaning_is_needed(const char *bytes, size_t size)
{
	typedef signed char chunk __attribute__((vector_size(16)));
	chunk odd = { 0 }, next;
	size_t i = 0;

	for (; i + sizeof(next) <= size; i += sizeof(next)) {
		memcpy(&next, bytes + i, sizeof(next));
		odd |= (next < ' ') & (next != '\n');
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

/* In the pattern, 9 is any digit and A any letter. */
static bool scan_shape(const char **at, const char *pattern)
{
	const char *c = *at;

	for (; *pattern; pattern++, c++)
		if (*pattern == '9'   ? !is_digit(*c)
		    : *pattern == 'A' ? !isalpha((unsigned char)*c)
				      : *c != *pattern)
			return false;
	*at = c;
	return true;
}

/* "host java[123]: ", as journald and syslog put it after the time. */
static bool scan_sender(const char **at)
{
	const char *name = strchr(*at, ' ');
	const char *end = name ? strchrnul(name + 1, ' ') : NULL;

	if (!end || end[-1] != ':' || !isalnum((unsigned char)**at) ||
	    !(isalpha((unsigned char)name[1]) || name[1] == '/' || end[-2] == ']'))
		return false;
	*at = end + (*end == ' ');
	return true;
}

/* JDK 8's own date is followed by a colon, and so is not taken for one of these. */
static const char *after_timestamp(const char *text)
{
	const char *at = text;
	bool syslog = scan_shape(&at, "AAA 99 99:99:99") || scan_shape(&at, "AAA  9 99:99:99") ||
		      scan_shape(&at, "AAA 9 99:99:99");

	if (!syslog && !scan_shape(&at, "9999-99-99T99:99:99"))
		return text;
	at += strspn(at, "0123456789.,+-:Z");
	if (at[-1] == ':' || (*at && *at != ' '))
		return text;
	at += *at == ' ';
	if (scan_shape(&at, "stdAAA A"))
		return at + (*at == ' ');
	return scan_sender(&at) || !syslog ? at : text;
}

/* "web-1  | " from Compose, and "[pod/web-1/app] " from kubectl. */
static const char *after_container_name(const char *text)
{
	const char *at = text;

	if (scan_text(&at, "[pod/")) {
		at += strcspn(at, "] ");
		return scan_text(&at, "]") ? at + (*at == ' ') : text;
	}
	while (isalnum((unsigned char)*at) || *at == '-' || *at == '_' || *at == '.')
		at++;
	if (!isalpha((unsigned char)*text) || *at != ' ')
		return text;
	scan_spaces(&at);
	return at[0] == '|' && (at[1] == ' ' || !at[1]) ? at + 1 + (at[1] == ' ') : text;
}

/* Docker's own files hold each line as JSON, and `journalctl -o json` does too. */
static void unwrap_json(char *text, size_t *length)
{
	json_auto_t *root = json_loadb(text, *length, 0, NULL);
	const char *line = json_text_at(root, "log") ?: json_text_at(root, "MESSAGE");

	if (line)
		*length = clean_characters(text, (size_t)(stpcpy(text, line) - text));
}

char *clean_prefix(char *text, size_t *length)
{
	if (text[0] == '{' && text[1] == '"')
		unwrap_json(text, length);

	char *start = (char *)after_timestamp(after_container_name(text));
	*length -= (size_t)(start - text);
	return start;
}
