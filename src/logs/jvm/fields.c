#include "logs/jvm/fields.h"

#include <stdio.h>
#include <time.h>

void jvm_copy_name(char name[JVM_NAME_SIZE], const char *start, const char *end)
{
	size_t length = (size_t)measure_min(end - start, JVM_NAME_SIZE - 1);

	while (length && start[length - 1] == ' ')
		length--;
	memcpy(name, start, length);
	name[length] = '\0';
}

void jvm_set_name(char name[JVM_NAME_SIZE], const char *text)
{
	jvm_copy_name(name, text, text + strlen(text));
}

static int number_at(const char *text, int digits)
{
	int value = 0;

	while (digits--)
		value = value * 10 + (*text++ - '0');
	return value;
}

bool jvm_scan_date(const char **at, int64_t *unix_ns)
{
	static const char shape[] = "0000-00-00T00:00:00.000+0000";
	const char *c = *at;

	for (size_t i = 0; shape[i]; i++)
		if (shape[i] == '0' ? !is_digit(c[i])
				    : c[i] != shape[i] && !(shape[i] == '.' && c[i] == ',') &&
					      !(shape[i] == '+' && c[i] == '-'))
			return false;

	int zone_minutes =
		(number_at(c + 24, 2) * 60 + number_at(c + 26, 2)) * (c[23] == '-' ? -1 : 1);
	struct tm date = {
		.tm_year = number_at(c, 4) - 1900,
		.tm_mon = number_at(c + 5, 2) - 1,
		.tm_mday = number_at(c + 8, 2),
		.tm_hour = number_at(c + 11, 2),
		.tm_min = number_at(c + 14, 2) - zone_minutes,
		.tm_sec = number_at(c + 17, 2),
	};
	int64_t seconds = timegm(&date);

	if (seconds < 0 || seconds >= MEASURE_MAX / NS_PER_S)
		return false;
	*unix_ns = seconds * NS_PER_S + (int64_t)number_at(c + 20, 3) * NS_PER_MS;
	*at += JVM_DATE_LENGTH;
	return true;
}

static bool scan_size(const char **at, int64_t *bytes)
{
	const char *end = *at;

	while (is_digit(*end) || *end == '.' || *end == ',')
		end++;

	int shift = *end == 'M' ? 20 : *end == 'K' ? 10 : *end == 'G' ? 30 : *end == 'B' ? 0 : -1;
	const char *c = *at;

	if (shift < 0 || !scan_decimal(&c, INT64_C(1) << shift, bytes, NULL) || c != end)
		return false;
	*at = end + 1;
	return true;
}

/* The parentheses after a size hold the capacity, or else ZGC's share of the largest heap. */
static bool scan_occupancy(const char **at, int64_t *used, int64_t *capacity)
{
	int64_t share;

	*capacity = UNMEASURED;
	if (!scan_size(at, used))
		return false;
	if (!scan_text(at, "("))
		return true;
	if (scan_size(at, capacity))
		return scan_text(at, ")");
	return scan_integer(at, &share) && scan_text(at, "%)");
}

bool jvm_scan_sizes(const char **at, struct jvm_sizes *sizes)
{
	const char *c = *at;
	struct jvm_sizes read;

	if (!scan_occupancy(&c, &read.before_bytes, &read.capacity_bytes) || !scan_text(&c, "->") ||
	    !scan_occupancy(&c, &read.after_bytes, &read.capacity_bytes))
		return false;
	*sizes = read;
	*at = c;
	return true;
}

static bool names_a_kind_of_pause(const char *text)
{
	static const char *const kinds[] = { "Normal)", "Concurrent Start)", "Prepare Mixed)",
					     "Mixed)", "Concurrent End)" };

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (jvm_starts_with(text, kinds[i]))
			return true;
	return (*text >= 'a' && *text <= 'z') || jvm_starts_with(text, "Evacuation Failure");
}

void jvm_find_cause(const char *start, const char *end, char cause[JVM_NAME_SIZE])
{
	const char *opening = NULL;
	int depth = 0;

	cause[0] = '\0';
	for (const char *c = start; (c = strpbrk(c, "()")) && c < end; c++) {
		if (*c == '(' && !depth++)
			opening = c + 1;
		if (*c == ')' && depth && !--depth && !names_a_kind_of_pause(opening)) {
			jvm_copy_name(cause, opening, c);
			return;
		}
	}
}

int64_t jvm_cpu_time(const char *text)
{
	int64_t user_ns, system_ns;

	if (!scan_decimal(&text, NS_PER_S, &user_ns, NULL) ||
	    !(scan_text(&text, "s Sys=") || scan_text(&text, " sys=")) ||
	    !scan_decimal(&text, NS_PER_S, &system_ns, NULL) || !*text)
		return UNMEASURED;
	return measure_checked(user_ns + system_ns) ?: UNMEASURED;
}

void jvm_add_detail(char name[JVM_NAME_SIZE], const char *detail)
{
	size_t length = strlen(name);

	snprintf(name + length, JVM_NAME_SIZE - length, length ? " (%s)" : "%s", detail);
}
