/*
 * Reading a line from left to right. Each function moves *at past what it has read, and leaves it
 * alone when it returns false. Numbers that are too large for the model are not read.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline void scan_spaces(const char **at)
{
	while (**at == ' ')
		++*at;
}

static inline bool scan_text(const char **at, const char *text)
{
	size_t length = strlen(text);

	if (**at != *text || strncmp(*at, text, length) != 0)
		return false;
	*at += length;
	return true;
}

bool scan_integer(const char **at, int64_t *value);

/*
 * "12", "12.345" or "12,345", times the unit: NS_PER_MS for milliseconds, 1 << 20 for megabytes.
 * Unless NULL, *resolution gets the value of a 1 in the last digit.
 */
bool scan_decimal(const char **at, int64_t unit, int64_t *value, int64_t *resolution);
