/* An entry of a log service, as JSON: a message, and fields that name its origin. */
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

/* Whether a line of indented JSON opens the list of entries in some service's export. */
bool service_line_opens_entries(const char *line);

/* Whether a key or column of this name holds the message. */
bool service_key_holds_message(const char *key);

/* Appends a word to an origin's name. */
void origin_add(char origin[ORIGIN_SIZE], const char *word, size_t length);
