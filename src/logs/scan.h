/*
 * Reading a line from left to right. Each function moves *at past what it has read, and leaves it
 * alone when it returns false. Numbers that are too large for the model are not read.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "model/measure.h"

#define BYTES_PER_MIB (INT64_C(1) << 20)

static inline bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline void scan_spaces(const char **at)
{
	while (**at == ' ')
		++*at;
}

/* Texts are short and most attempts fail at once. A literal becomes a row of comparisons. */
__attribute__((always_inline)) static inline bool scan_text(const char **at, const char *text)
{
	if (**at != *text)
		return false;

	size_t length = strlen(text);
	if (__builtin_constant_p(length)) {
#pragma GCC unroll 24
		for (size_t i = 1; i < length; i++)
			if ((*at)[i] != text[i])
				return false;
	} else if (strncmp(*at, text, length) != 0) {
		return false;
	}
	*at += length;
	return true;
}

/* In the pattern, 9 is any digit and A any letter. */
bool scan_shape(const char **at, const char *pattern);

/* "2026-03-09T10:15:02.123", with a zone such as "Z" or "+01:00", or else in UTC. */
bool scan_date_time(const char **at, int64_t *unix_ns);

static inline bool scan_integer(const char **at, int64_t *value)
{
	const char *c = *at;
	int64_t sum = 0;

	if (!is_digit(*c))
		return false;
	for (; is_digit(*c); c++) {
		if (sum >= MEASURE_MAX / 10)
			return false;
		sum = sum * 10 + (*c - '0');
	}
	*at = c;
	*value = sum;
	return true;
}

/*
 * "12", "12.345" or "12,345", times the unit: NS_PER_MS for milliseconds, BYTES_PER_MIB for
 * megabytes. Unless NULL, *resolution gets the value of a 1 in the last digit.
 */
bool scan_decimal(const char **at, int64_t unit, int64_t *value, int64_t *resolution);
