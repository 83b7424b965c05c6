#include "input/known_prefixes.h"

#include <ctype.h>

#include "base/text.h"
#include "input/times.h"
#include "logs/scan.h"

#define LONGEST_MONTH 12

/* "host java[123]: ", as journald and syslog put it after the time. */
static bool scan_sender(const char **at, bool needs_pid, char origin[ORIGIN_SIZE])
{
	const char *name = strchr(*at, ' ');
	const char *end = name ? strchrnul(name + 1, ' ') : NULL;

	if (!end || end[-1] != ':' || !isalnum((unsigned char)**at) ||
	    scan_level_word(&(const char *){ *at }) ||
	    !(isalpha((unsigned char)name[1]) || name[1] == '/') || (needs_pid && end[-2] != ']'))
		return false;
	origin_add(origin, *at, (size_t)(end - 1 - *at));
	*at = end + (*end == ' ');
	return true;
}

/* "Mar  9 10:15:00". journalctl names the month in the user's language. */
static bool scan_syslog_time(const char **at)
{
	const char *c = *at + strcspn(*at, " :[");

	if (c == *at || c - *at > LONGEST_MONTH ||
	    !(scan_shape(&c, " 99 99:99:99") || scan_shape(&c, "  9 99:99:99") ||
	      scan_shape(&c, " 9 99:99:99")))
		return false;
	*at = c;
	return true;
}

/* "<30>" or "<30>1 ", after the length of the frame if it came over TCP. Both vary by line. */
static const char *after_priority(const char *text)
{
	const char *at = text;
	int64_t number;

	if (scan_integer(&at, &number) && !scan_text(&at, " "))
		return text;
	if (!scan_text(&at, "<") || !scan_integer(&at, &number) || !scan_text(&at, ">"))
		return text;
	scan_text(&at, "1 ");
	return at;
}

/* JDK 8's own date is followed by a colon, and so is not taken for one of these. */
static const char *after_timestamp(const char *text, struct service_entry *entry)
{
	const char *at = text;
	bool syslog = scan_syslog_time(&at);

	if (!syslog && !scan_shape(&at, "9999-99-99T99:99:99"))
		return text;
	at += strspn(at, "0123456789.,+-:Z");
	if (at[-1] == ':' || (*at && *at != ' '))
		return text;
	at += *at == ' ';
	if (scan_shape(&at, "stdAAA P") || scan_shape(&at, "stdAAA F")) {
		entry->partial = at[-1] == 'P';
		entry->stream = at[-3] == 'r' ? "stderr" : "stdout";
		return at + (*at == ' ');
	}
	return scan_sender(&at, !syslog, entry->origin) || !syslog ? at : text;
}

/* "web-1  | " from Compose, and "[pod/web-1/app] " from kubectl. */
static const char *after_container_name(const char *text, char origin[ORIGIN_SIZE])
{
	const char *at = text;

	if (scan_text(&at, "[pod/")) {
		const char *end = at + strcspn(at, "] ");

		if (*end != ']')
			return text;
		origin_add(origin, at, (size_t)(end - at));
		return end + 1 + (end[1] == ' ');
	}
	while (isalnum((unsigned char)*at) || *at == '-' || *at == '_' || *at == '.')
		at++;

	size_t length = (size_t)(at - text);
	if (!isalpha((unsigned char)*text) || *at != ' ')
		return text;
	scan_spaces(&at);
	if (at[0] != '|' || (at[1] && at[1] != ' ') || scan_level_word(&(const char *){ text }))
		return text;
	origin_add(origin, text, length);
	return at + 1 + (at[1] == ' ');
}

/* "[10:15:00]W: " in TeamCity's build log. The letter, or a space, is the line's level. */
static const char *after_teamcity_time(const char *text)
{
	const char *at = text;

	if (!scan_text(&at, "[") || !scan_shape(&at, "99:99:99]") || !*at ||
	    !strchr(" iWEF", *at) || at[1] != ':')
		return text;
	at += 2;
	scan_spaces(&at);
	return at;
}

const char *after_known_prefixes(const char *text, struct service_entry *entry)
{
	text = after_teamcity_time(text);
	return after_timestamp(after_priority(after_container_name(text, entry->origin)), entry);
}

bool line_names_origin(const char *text, char origin[ORIGIN_SIZE])
{
	const char *end = NULL;

	if (scan_text(&text, "==> ") && text_ends_with(text, " <=="))
		end = text + strlen(text) - strlen(" <==");
	else if (scan_shape(&text, "9999-99-99 99:99:99,999 DEBG '"))
		end = strstr(text, "' stdout output:") ?: strstr(text, "' stderr output:");
	if (!end)
		return false;
	origin[0] = '\0';
	origin_add(origin, text, (size_t)(end - text));
	return true;
}
