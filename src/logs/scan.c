#include "logs/scan.h"

#include <ctype.h>
#include <time.h>

#define MOST_DECIMALS 9

static const int64_t powers_of_ten[MOST_DECIMALS + 1] = { 1,         10,        100,     1000,
							  10000,     100000,    1000000, 10000000,
							  100000000, 1000000000 };

bool scan_decimal(const char **at, int64_t unit, int64_t *value, int64_t *resolution)
{
	const char *c = *at;
	int64_t whole, fraction = 0, divisor = 1, part;

	if (!scan_integer(&c, &whole) || __builtin_mul_overflow(whole, unit, &whole))
		return false;
	if ((*c == '.' || *c == ',') && is_digit(c[1])) {
		const char *first = ++c;

		for (; is_digit(*c) && c - first < MOST_DECIMALS; c++)
			fraction = fraction * 10 + (*c - '0');
		divisor = powers_of_ten[c - first];
		while (is_digit(*c))
			c++;
	}
	if (__builtin_mul_overflow(fraction, unit, &part) || whole > MEASURE_MAX - unit)
		return false;
	*at = c;
	/* Nearly all numbers have three decimals or none, and a constant divides much faster. */
	*value = whole + (divisor == 1000 ? part / 1000 : part ? part / divisor : 0);
	if (resolution)
		*resolution = measure_max(1, unit / divisor);
	return true;
}

bool scan_shape(const char **at, const char *pattern)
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

bool scan_date_time(const char **at, int64_t *unix_ns)
{
	const char *c = *at;
	struct tm date = { 0 }, zone = { 0 };
	int64_t second_ns;

	if (!scan_shape(&c, "9999-99-99T99:99") || !strptime(*at, "%Y-%m-%dT%H:%M", &date))
		return false;
	/* Java leaves out seconds that are 0. */
	if (!scan_text(&c, ":") || !scan_decimal(&c, NS_PER_S, &second_ns, NULL))
		second_ns = 0;
	if (*c == 'Z' || *c == '+' || *c == '-')
		c = strptime(c, "%z", &zone) ?: c;

	int64_t seconds = timegm(&date) - zone.tm_gmtoff;
	if (seconds < 0 || seconds >= (MEASURE_MAX - second_ns) / NS_PER_S)
		return false;
	*unix_ns = seconds * NS_PER_S + second_ns;
	*at = c;
	return true;
}
