/* An entry of a log service, as JSON or as a row of CSV: a message, and fields that name its
 * origin. */
#pragma once

#include "base/json.h"

#define ORIGIN_SIZE 256

struct service_entry {
	const char *text; /* It may have several lines. */
	char origin[ORIGIN_SIZE];
	const char *stream; /* "" if it is not named. */
	bool partial; /* The next entry of the stream continues its last line. */
	bool from_docker; /* Docker ends the text in a newline, unless it is partial. */
};

typedef void service_entry_handler(void *context, const struct service_entry *entry);

/* Hands on each entry in the value, which may be a list of them. False if there was none. */
bool service_entries_visit(json_t *value, service_entry_handler *handle, void *context);

/* Whether a key holds a list of entries in some service's export. */
bool service_key_holds_entries(const char *line);

/* Appends a word to an origin's name. */
void origin_add(char origin[ORIGIN_SIZE], const char *word, size_t length);

/* The names of the columns, if the line heads a table with a column of messages; or NULL. */
json_t *service_table_heading(const char *line, char *separator);
/* The row as an object. NULL if a quoted cell goes on in the next line. */
json_t *service_table_row(const json_t *heading, char separator, const char *text);
