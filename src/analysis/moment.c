#include "analysis/moment.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/quantity.h"

/* Reads the digits after a decimal point, and returns the text after them. */
static const char *add_fraction(const char *digits, int64_t unit_ns, int64_t *ns)
{
	for (; *digits >= '0' && *digits <= '9'; digits++)
		*ns += (*digits - '0') * (unit_ns /= 10);
	return digits;
}

/* Since 2001, a Unix time has had 10 digits of seconds. As an offset, that would be 31 years. */
static bool parse_unix_time(const char *text, int64_t *ns)
{
	static const int64_t units_ns[] = { NS_PER_S, NS_PER_MS, NS_PER_US, 1 };
	size_t digits = strspn(text, "0123456789");
	char *end;

	if (digits < 10 || digits > 19 || (digits - 10) % 3)
		return false;
	int64_t unit_ns = units_ns[(digits - 10) / 3], count = strtoll(text, &end, 10);
	if (count > MEASURE_MAX / unit_ns)
		return false;
	*ns = count * unit_ns;
	return !*(*end == '.' ? add_fraction(end + 1, unit_ns, ns) : end);
}

bool moment_parse(const char *text, struct moment *moment)
{
	*moment = (struct moment){ .kind = MOMENT_UNIX_TIME };
	if (parse_unix_time(text + (*text == '@'), &moment->ns))
		return true;
	*moment = (struct moment){ .kind = MOMENT_OFFSET };
	if (!strchr(text, ':'))
		return quantity_duration(text + (*text == '+'), &moment->ns);

	const char *rest = strptime(text, "%Y-%m-%d", &moment->time);
	moment->kind = rest ? MOMENT_DATE_AND_TIME : MOMENT_TIME_OF_DAY;
	if (rest && (moment->time.tm_year < 70 || moment->time.tm_year > 210))
		return false;
	rest = strptime(rest ? rest + (*rest == 'T') : text, " %H:%M", &moment->time);
	if (rest && *rest == ':')
		rest = strptime(rest, ":%S", &moment->time);
	if (rest && *rest == '.')
		rest = add_fraction(rest + 1, NS_PER_S, &moment->ns);
	if (rest && *rest) {
		moment->has_zone = true;
		rest = strcmp(rest, " UTC") ? strptime(rest, " %z", &moment->time) : "";
	}
	return rest && !*rest;
}

static int64_t unix_ns_on(const struct moment *moment, struct tm day)
{
	day.tm_hour = moment->time.tm_hour;
	day.tm_min = moment->time.tm_min;
	day.tm_sec = moment->time.tm_sec;
	day.tm_isdst = -1;

	time_t seconds = moment->has_zone ? timegm(&day) - moment->time.tm_gmtoff : mktime(&day);
	return seconds * NS_PER_S + moment->ns;
}

bool moment_resolve(const struct moment *moment, int64_t epoch_ns, int64_t end_ns, int64_t *ns)
{
	*ns = moment->ns;
	if (moment->kind == MOMENT_OFFSET)
		return true;
	if (!measured(epoch_ns))
		return false;
	if (moment->kind == MOMENT_UNIX_TIME) {
		*ns -= epoch_ns;
		return true;
	}
	if (moment->kind == MOMENT_DATE_AND_TIME) {
		*ns = unix_ns_on(moment, moment->time) - epoch_ns;
		return true;
	}

	time_t zero = epoch_ns / NS_PER_S;
	int64_t least_distance = INT64_MAX;
	for (int days = -1; days <= 2; days++) {
		struct tm day;

		localtime_r(&zero, &day);
		day.tm_mday += days;
		int64_t candidate = unix_ns_on(moment, day) - epoch_ns;
		int64_t distance = measure_max(measure_max(-candidate, candidate - end_ns), 0);
		if (distance < least_distance) {
			least_distance = distance;
			*ns = candidate;
		}
	}
	return true;
}
