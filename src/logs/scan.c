#include "logs/scan.h"

#include "model/measure.h"

#define MOST_DECIMALS 9

bool scan_integer(const char **at, int64_t *value)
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

bool scan_decimal(const char **at, int64_t unit, int64_t *value, int64_t *resolution)
{
	const char *c = *at;
	int64_t whole, fraction = 0, divisor = 1, part;

	if (!scan_integer(&c, &whole) || __builtin_mul_overflow(whole, unit, &whole))
		return false;
	if ((*c == '.' || *c == ',') && is_digit(c[1])) {
		const char *first = ++c;

		for (; is_digit(*c); c++) {
			if (c - first < MOST_DECIMALS) {
				fraction = fraction * 10 + (*c - '0');
				divisor *= 10;
			}
		}
	}
	if (__builtin_mul_overflow(fraction, unit, &part) || whole > MEASURE_MAX - unit)
		return false;
	*at = c;
	*value = whole + part / divisor;
	if (resolution)
		*resolution = measure_max(1, unit / divisor);
	return true;
}
