#include "output/format/label.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"

static const struct label unknown = { LABEL_UNKNOWN };

struct label label_format(const char *format, ...)
{
	struct label result;
	va_list args;

	va_start(args, format);
	vsnprintf(result.text, sizeof(result.text), format, args);
	va_end(args);
	return result;
}

struct label label_number(double value)
{
	double size = fabs(value);

	if (!isfinite(value))
		return unknown;
	if (size == 0)
		return label_format("0");
	if (size >= 1)
		return label_format("%.*f", size >= 100 ? 1 : 2, value);
	return label_format("%.*f", (int)fmin(2 - floor(log10(size)), 9), value);
}

struct label label_ms(int64_t ns)
{
	return label_mean_ms(ns, 1);
}

struct label label_rounded_ms(int64_t ns, int64_t resolution_ns)
{
	if (ns || resolution_ns <= 1)
		return label_ms(ns);
	return label_format("under %g", (double)resolution_ns / NS_PER_MS);
}

struct label label_mean_ms(int64_t total_ns, int64_t count)
{
	if (!count)
		return label_format("n/a");
	if (!measured(total_ns) || !measured(count))
		return unknown;
	return label_number((double)total_ns / (double)count / NS_PER_MS);
}

struct label label_duration(int64_t ns)
{
	int64_t minutes = ns / NS_PER_S / 60;

	if (!measured(ns))
		return unknown;
	if (ns < NS_PER_S)
		return label_format("%s ms", label_ms(ns).text);
	if (minutes < 10)
		return label_format("%.3f s", (double)ns / NS_PER_S);
	if (minutes < 60)
		return label_format("%" PRId64 " min %02" PRId64 " s", minutes, ns / NS_PER_S % 60);
	return label_format("%" PRId64 " h %02" PRId64 " min", minutes / 60, minutes % 60);
}

struct label label_count(int64_t count)
{
	struct label digits = label_format("%" PRId64, count), grouped = { "" };
	size_t length = strlen(digits.text), used = 0;

	if (!measured(count))
		return unknown;
	for (size_t i = 0; i < length; i++) {
		if (i && (length - i) % 3 == 0)
			grouped.text[used++] = ',';
		grouped.text[used++] = digits.text[i];
	}
	return grouped;
}

struct label label_plural(int64_t count, const char *one, const char *many)
{
	return label_format("%s %s", label_count(count).text, count == 1 ? one : many);
}

struct label label_slowest(int64_t part, int64_t count)
{
	if (part == 1 && count == 1)
		return label_format("the slowest request");
	return label_format("%s of the %s slowest requests", label_count(part).text,
			    label_count(count).text);
}

struct label label_bytes(int64_t bytes)
{
	static const char *const units[] = { "KiB", "MiB", "GiB", "TiB", "PiB" };
	double value = (double)bytes / 1024;
	size_t unit = 0;

	if (!measured(bytes))
		return unknown;
	if (bytes < 1024)
		return label_format("%" PRId64 " B", bytes);
	for (; value >= 1024 && unit < ARRAY_SIZE(units) - 1; unit++)
		value /= 1024;
	return label_format("%.1f %s", value, units[unit]);
}

struct label label_percent(double share)
{
	double percent = share * 100;

	if (!isfinite(share))
		return unknown;
	if (share == 0 || share == 1)
		return label_format("%.0f%%", percent);
	if (percent > 99.9 && percent < 100)
		return label_format(">99.9%%");
	if (percent > 0 && percent < 0.01)
		return label_format("<0.01%%");
	return label_format("%.*f%%", percent < 1 ? 2 : 1, percent);
}

static struct label calendar(int64_t unix_ns, bool local, const char *format)
{
	time_t seconds = unix_ns / NS_PER_S;
	struct label result = unknown;
	struct tm parts;

	if (local ? localtime_r(&seconds, &parts) : gmtime_r(&seconds, &parts))
		strftime(result.text, sizeof(result.text), format, &parts);
	return result;
}

struct label label_time_of_day(int64_t epoch_ns, int64_t ns)
{
	if (!measured(epoch_ns) || !measured(ns))
		return unknown;
	return label_format("%s.%03" PRId64, calendar(epoch_ns + ns, true, "%T").text,
			    (epoch_ns + ns) % NS_PER_S / NS_PER_MS);
}

struct label label_date(int64_t epoch_ns, int64_t ns)
{
	return measured(epoch_ns) && measured(ns) ? calendar(epoch_ns + ns, true, "%F %T %Z")
						  : unknown;
}

struct label label_iso_time(int64_t epoch_ns, int64_t ns)
{
	if (!measured(epoch_ns) || !measured(ns))
		return unknown;
	return label_format("%s.%06" PRId64 "Z", calendar(epoch_ns + ns, false, "%FT%T").text,
			    (epoch_ns + ns) % NS_PER_S / NS_PER_US);
}

const char *file_with_folder(const char *path)
{
	const char *slash = strrchr(path, '/');
	const char *before = slash ? memrchr(path, '/', (size_t)(slash - path)) : NULL;

	return before ? before + 1 : path;
}
