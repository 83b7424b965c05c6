#include "input/service_table.h"

#include "input/service_entry.h"
#include "logs/scan.h"

#define MOST_COLUMNS 256

/* Moves to the separator or the end. NULL if the closing quote is missing. */
static json_t *scan_cell(const char **at, char separator)
{
	CLEANUP_FREE char *cell = must_calloc(strlen(*at) + 1, 1);
	size_t indent = strspn(*at, " "), length = 0;
	bool quoted = (*at)[indent] == '"';

	if (quoted)
		*at += indent + 1;
	for (; **at && (quoted || **at != separator); ++*at) {
		if (quoted && **at == '"' && (*at)[1] != '"')
			quoted = false;
		else
			cell[length++] = *(*at += quoted && **at == '"');
	}
	return quoted ? NULL : json_string_nocheck(cell);
}

static json_t *split_cells(const char *at, char separator)
{
	json_auto_t *cells = json_array();

	do {
		if (json_array_append_new(cells, scan_cell(&at, separator)) != 0)
			return NULL;
	} while (*at++ && json_array_size(cells) < MOST_COLUMNS);
	return json_incref(cells);
}

json_t *service_table_heading(const char *line, char *separator)
{
	*separator = line[strcspn(line, ",;")];

	json_auto_t *names = *separator ? split_cells(line, *separator) : NULL;
	json_t *name;
	size_t index;
	bool has_message = false;

	json_array_foreach(names, index, name) {
		const char *text = json_string_value(name);

		scan_spaces(&text);

		size_t length = strlen(text);
		while (length && text[length - 1] == ' ')
			length--;
		json_string_setn_nocheck(name, text, length);
		has_message |= service_key_holds_message(json_string_value(name));
	}
	return has_message ? json_incref(names) : NULL;
}

json_t *service_table_row(const json_t *heading, char separator, const char *text)
{
	json_auto_t *cells = split_cells(text, separator);
	json_t *row = cells ? json_object() : NULL;

	for (size_t i = 0; cells && i < json_array_size(heading) && i < json_array_size(cells);
	     i++) {
		const char *name = json_string_value(json_array_get(heading, i));

		/* Separators in a message that is not quoted make extra cells. */
		while (service_key_holds_message(name) &&
		       json_array_size(cells) > json_array_size(heading)) {
			CLEANUP_FREE char *joined = must_format(
				"%s%c%s", json_string_value(json_array_get(cells, i)), separator,
				json_string_value(json_array_get(cells, i + 1)));

			json_array_set_new(cells, i, json_string_nocheck(joined));
			json_array_remove(cells, i + 1);
		}
		json_object_set_nocheck(row, name, json_array_get(cells, i));
	}
	return row;
}
