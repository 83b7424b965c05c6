/* A point in a run as a person names it, for --since and --until. */
#pragma once

#include <time.h>

#include "model/measure.h"

enum moment_kind {
	MOMENT_UNSET,
	MOMENT_OFFSET,
	MOMENT_TIME_OF_DAY,
	MOMENT_DATE_AND_TIME,
	MOMENT_UNIX_TIME,
};

struct moment {
	enum moment_kind kind;
	int64_t ns; /* The offset, the Unix time, or the fraction of the second. */
	struct tm time;
	bool has_zone;
};

/*
 * "90s", "14:02", "14:02:11.25" or "2026-03-01 14:02:11", with "Z" or "+01:00" if not local; or a
 * Unix time in s, ms, us or ns, such as "1798300000.5", which may follow an "@".
 */
bool moment_parse(const char *text, struct moment *moment);

/*
 * Places it on a timeline whose zero is the Unix time epoch_ns; the result may be negative. A time
 * of day falls on the day that brings it nearest to the span from 0 to end_ns. Fails if that
 * needs the epoch, and the epoch is unknown.
 */
bool moment_resolve(const struct moment *moment, int64_t epoch_ns, int64_t end_ns, int64_t *ns);
