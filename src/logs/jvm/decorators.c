#include "logs/jvm/decorators.h"

/* A clock that reads later than 2001 is taken for a Unix time: no JVM has been up for 31 years. */
#define EARLIEST_UNIX_NS INT64_C(1000000000000000000)

static bool ends_field(const char *at)
{
	scan_spaces(&at);
	return *at == ']';
}

/* "12.345s]", the usual uptime. */
static bool scan_usual_uptime(const char *at, int64_t *ns)
{
	int64_t seconds;

	if (!scan_integer(&at, &seconds) || seconds >= MEASURE_MAX / NS_PER_S || at[0] != '.' ||
	    !is_digit(at[1]) || !is_digit(at[2]) || !is_digit(at[3]) || at[4] != 's' ||
	    at[5] != ']')
		return false;

	int64_t ms = (at[1] - '0') * 100 + (at[2] - '0') * 10 + (at[3] - '0');
	*ns = seconds * NS_PER_S + ms * NS_PER_MS;
	return true;
}

static inline bool scan_time(const char *at, const char *suffix, int64_t unit, int64_t *ns)
{
	return scan_decimal(&at, unit, ns, NULL) && scan_text(&at, suffix) && ends_field(at);
}

/* Fields come here from right to left, which is from the finest uptime to the coarsest. */
static void take_time(struct jvm_stamp *stamp, int64_t ns, bool is_uptime)
{
	if (ns >= EARLIEST_UNIX_NS) {
		stamp->unix_ns = ns;
	} else if (!measured(stamp->clock_ns)) {
		stamp->clock_ns = ns;
		stamp->is_uptime = is_uptime;
	} else if (!stamp->is_uptime) {
		/* Of two fields in nanoseconds, the second is the uptime. One alone may not be. */
		if (is_uptime)
			stamp->clock_ns = ns;
		stamp->is_uptime = true;
	}
}

static void take_number(struct decorators *decorators, const char *at)
{
	int64_t value;

	if (scan_usual_uptime(at, &value) || scan_time(at, "s", NS_PER_S, &value) ||
	    scan_time(at, "ms", NS_PER_MS, &value)) {
		take_time(&decorators->stamp, value, true);
	} else if (scan_time(at, "ns", 1, &value)) {
		take_time(&decorators->stamp, value, false);
	} else if (jvm_scan_date(&at, &value)) {
		decorators->stamp.unix_ns = value;
	} else if (scan_integer(&at, &value) && ends_field(at)) {
		if (measured(decorators->pid_or_thread))
			decorators->pid = value;
		decorators->pid_or_thread = value;
	}
}

static bool is_gc_tags(const char *at)
{
	return (scan_text(&at, "gc") || scan_text(&at, "safepoint")) &&
	       (*at == ',' || ends_field(at));
}

struct decorators decorators_before(const char *line, const char *message)
{
	/* With every field named, the compiler does not clear the struct first, which is slow. */
	struct decorators decorators = { .any = false,
					 .verbose = false,
					 .start = message,
					 .stamp = JVM_NO_STAMP,
					 .pid = UNMEASURED,
					 .pid_or_thread = UNMEASURED,
					 .tags = "" };
	const char *end = message > line && message[-1] == ' ' ? message - 1 : message;

	while (end > line && end[-1] == ']' && (end = memrchr(line, '[', (size_t)(end - line)))) {
		const char *field = end + 1;

		decorators.any = true;
		if (is_digit(*field))
			take_number(&decorators, field);
		else if (is_gc_tags(field))
			decorators.tags = field;
		else if (jvm_starts_with(field, "debug]") || jvm_starts_with(field, "trace]"))
			decorators.verbose = true;
		else if (!jvm_starts_with(field, "info"))
			continue;
		decorators.start = end;
	}
	/* A number alone, such as "[2] ", is more often a process manager's than a pid. */
	if (!*decorators.tags && !measured(decorators.stamp.clock_ns) &&
	    !measured(decorators.stamp.unix_ns) && !measured(decorators.pid) &&
	    is_digit(decorators.start[*decorators.start == '[']))
		decorators.start = message;
	return decorators;
}

const char *decorators_skip(const char *line)
{
	for (const char *end; *line == '[' && (end = strchr(line, ']'));)
		line = end + 1;
	scan_spaces(&line);
	return line;
}
