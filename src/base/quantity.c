#include "base/quantity.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

#define LARGEST 1e18

struct unit {
	const char *name;
	double factor;
};

static bool read_amount(const char **text, const struct unit *units, size_t unit_count,
			double *amount)
{
	size_t digits = strspn(*text, "0123456789.");
	char *end;

	*amount = strtod(*text, &end);
	if (!digits || end != *text + digits)
		return false;
	end += strspn(end, " ");

	size_t length = 0;
	while (isalpha((unsigned char)end[length]))
		length++;
	for (size_t i = 0; i < unit_count; i++) {
		if (strlen(units[i].name) == length && !strncasecmp(units[i].name, end, length)) {
			*amount *= units[i].factor;
			*text = end + length;
			return true;
		}
	}
	return false;
}

bool quantity_duration(const char *text, int64_t *ns)
{
	static const struct unit units[] = {
		{ "", 1e9 },   { "us", 1e3 },   { "ms", 1e6 },   { "s", 1e9 },
		{ "m", 60e9 }, { "min", 60e9 }, { "h", 3600e9 }, { "d", 86400e9 },
	};
	double total = 0, amount;

	do {
		if (!read_amount(&text, units, ARRAY_SIZE(units), &amount))
			return false;
		total += amount;
	} while (*text);
	if (total > LARGEST)
		return false;
	*ns = llround(total);
	return true;
}

bool quantity_size(const char *text, int64_t *bytes)
{
	static const struct unit units[] = {
		{ "", 1 },         { "B", 1 },       { "K", 0x1p10 },   { "KB", 0x1p10 },
		{ "KiB", 0x1p10 }, { "M", 0x1p20 },  { "MB", 0x1p20 },  { "MiB", 0x1p20 },
		{ "G", 0x1p30 },   { "GB", 0x1p30 }, { "GiB", 0x1p30 },
	};
	double amount;

	if (!read_amount(&text, units, ARRAY_SIZE(units), &amount) || *text || amount > LARGEST)
		return false;
	*bytes = llround(amount);
	return true;
}

bool quantity_integer(const char *text, int64_t least, int64_t most, int64_t *value)
{
	char *end;

	errno = 0;
	*value = strtoll(text, &end, 10);
	return end != text && !*end && !errno && *value >= least && *value <= most;
}
