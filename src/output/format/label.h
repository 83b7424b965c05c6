/* Numbers as people read them. A label is returned by value: use label_ms(ns).text in a call. */
#pragma once

#include "base/memory.h"
#include "model/measure.h"

#define LABEL_UNKNOWN "unknown"

struct label {
	char text[64];
};

/* Text past the size of a label is cut. */
PRINTF_LIKE(1) struct label label_format(const char *format, ...);

/* At least three significant digits and one decimal: 0.00412, 0.350, 12.35, 812.3. */
struct label label_number(double value);
/* Milliseconds, without the unit. */
struct label label_ms(int64_t ns);
/* The same for a figure that a file rounded to this resolution: "under 1" instead of "0". */
struct label label_rounded_ms(int64_t ns, int64_t resolution_ns);
struct label label_mean_ms(int64_t total_ns, int64_t count);
/* With a unit that suits it: "0.350 ms", "2.31 s", "1 h 02 min". */
struct label label_duration(int64_t ns);
struct label label_count(int64_t count);
/* "1 pause", "1,200 pauses". */
struct label label_plural(int64_t count, const char *one, const char *many);
/* "3 of the 8 slowest requests", or "the slowest request". */
struct label label_slowest(int64_t part, int64_t count);
struct label label_bytes(int64_t bytes);
/* Never 0% or 100% unless it is exactly that. */
struct label label_percent(double share);
/* Local time: "14:02:11.250", and "2026-03-01 14:02:11 CET". */
struct label label_time_of_day(int64_t epoch_ns, int64_t ns);
struct label label_date(int64_t epoch_ns, int64_t ns);
/* "2026-03-01T13:02:11.250000Z". */
struct label label_iso_time(int64_t epoch_ns, int64_t ns);

/* The end of a path: the file and its folder. It points into the path. */
const char *file_with_folder(const char *path);
