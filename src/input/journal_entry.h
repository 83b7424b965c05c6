/*
 * `journalctl -o export` and `-o verbose` write each entry as a line that begins it, and then a
 * line "NAME=VALUE" for each field.
 */
#pragma once

#include "base/json.h"

enum journal_form { JOURNAL_NONE, JOURNAL_EXPORT, JOURNAL_VERBOSE };

/* JOURNAL_NONE unless the line begins an entry. */
enum journal_form journal_entry_begins(const char *line);

/*
 * Adds the line's field to the object, which becomes what `journalctl -o json` would give. Returns
 * false if the line is no field, as in a binary value or one of several lines.
 */
bool journal_entry_add_field(json_t *entry, const char *line);
