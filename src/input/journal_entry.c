#include "input/journal_entry.h"

#include "logs/scan.h"

#define NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
/* Real entries have about 30. This bounds the memory of one that never ends. */
#define MOST_FIELDS 128

enum journal_form journal_entry_begins(const char *line)
{
	if (scan_text(&line, "__CURSOR="))
		return JOURNAL_EXPORT;

	/* "Mon 2026-03-09 10:15:00.123456 UTC [s=...;i=...]". The day's name varies. */
	const char *date = strchr(line, ' ');
	return date && scan_shape(&date, " 9999-99-99 99:99:99.") && strstr(date, " [s=") &&
			       strstr(date, ";i=")
		       ? JOURNAL_VERBOSE
		       : JOURNAL_NONE;
}

bool journal_entry_add_field(json_t *entry, const char *line)
{
	size_t length = strspn(line, NAME_CHARACTERS);

	if (!length || line[length] != '=')
		return false;
	if (json_object_size(entry) < MOST_FIELDS)
		json_object_setn_new_nocheck(entry, line, length,
					     json_string_nocheck(line + length + 1));
	return true;
}
