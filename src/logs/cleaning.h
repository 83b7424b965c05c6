/* Undoes what terminals, web pages and log rotation do to a line. All work in place. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Whether any byte is a control character other than a line end, or is not ASCII. */
bool cleaning_is_needed(const char *bytes, size_t size);

/* Drops NULs, colour codes and byte order marks, and makes every space a plain one. */
size_t clean_characters(char *text, size_t length);

/* Whether it has HTML's escapes or line break. XML has escapes of its own, which must stay. */
bool cleaning_has_markup(const char *text);
void clean_markup(char *text);
