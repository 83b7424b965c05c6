#include "logs/jvm/jdk8_line.h"

#include "logs/jvm/graalvm.h"

bool jdk8_skip_back(const char *line, const char **at, const char *text)
{
	size_t length = strlen(text);

	if ((size_t)(*at - line) < length || memcmp(*at - length, text, length) != 0)
		return false;
	*at -= length;
	return true;
}

static bool is_point(char c)
{
	return c == '.' || c == ',';
}

static const char *start_of_number(const char *line, const char *end)
{
	while (end > line && (is_digit(end[-1]) || is_point(end[-1])))
		end--;
	return end;
}

/* Reads a number with decimals that ends at *end, and moves back over it. */
static bool scan_back(const char *line, const char **end, int64_t unit, int64_t *value)
{
	const char *start = start_of_number(line, *end), *at = start;
	int64_t read, resolution;

	if (!scan_decimal(&at, unit, &read, &resolution) || at != *end || resolution == unit)
		return false;
	*value = read;
	*end = start;
	return true;
}

/* Moves *end back to where the stamp starts. */
static struct jvm_stamp scan_stamp_back(const char *line, const char **end, int64_t *number)
{
	struct jvm_stamp stamp = JVM_NO_STAMP;
	const char *at = *end;

	*number = UNMEASURED;
	if (!jdk8_skip_back(line, &at, ": "))
		return stamp;

	const char *id = start_of_number(line, at), *before_id = id;
	if (jdk8_skip_back(line, &before_id, "#") && scan_integer(&id, number)) {
		*end = at = before_id;
		jdk8_skip_back(line, &at, ": ");
	}
	stamp.is_uptime = scan_back(line, &at, NS_PER_S, &stamp.clock_ns);
	if (stamp.is_uptime)
		*end = at;
	jdk8_skip_back(line, &at, ": ");
	if ((size_t)(at - line) >= JVM_DATE_LENGTH &&
	    jvm_scan_date(&(const char *){ at - JVM_DATE_LENGTH }, &stamp.unix_ns))
		*end = at - JVM_DATE_LENGTH;
	return stamp;
}

struct jvm_stamp jdk8_stamp_before(const char *line, const char *at, int64_t *number)
{
	return scan_stamp_back(line, &at, number);
}

int64_t jdk8_duration_before(const char *line, const char *at)
{
	int64_t ns, unit = NS_PER_MS;

	if (jdk8_skip_back(line, &at, " secs") || jdk8_skip_back(line, &at, " sec"))
		unit = NS_PER_S;
	else if (!jdk8_skip_back(line, &at, " ms"))
		return UNMEASURED;
	if (scan_back(line, &at, unit, &ns) &&
	    (jdk8_skip_back(line, &at, ", ") || jdk8_skip_back(line, &at, "/")))
		return ns;
	return UNMEASURED;
}

bool jdk8_opens_pause(const char *line, const char *at)
{
	static const char *const followers[] = { "pause",     "remark", "cleanup",      "TLAB",
						 "Before GC", "{Heap",  "AdaptiveSize", "invoke=" };
	const char *bracket = at;

	if (!scan_text(&at, "[GC") && !scan_text(&at, "[Full GC"))
		return false;
	scan_text(&at, "--");
	scan_spaces(&at);
	if (!*at || *at == '(' || *at == '[' || *at == '#' || is_digit(*at))
		return true;
	for (size_t i = 0; i < ARRAY_SIZE(followers); i++)
		if (jvm_starts_with(at, followers[i]))
			return true;

	/* Up to JDK 7, many flags print right after the bracket. A stamp then shows a pause. */
	struct jvm_stamp stamp = jdk8_stamp_before(line, bracket, &(int64_t){ 0 });
	return (measured(stamp.clock_ns) || measured(stamp.unix_ns)) && *at != ']' &&
	       !jvm_starts_with(at, "ref-proc") && !jvm_starts_with(at, "concurrent-") &&
	       !jvm_starts_with(at, "Worker ");
}

bool jdk8_opens_message(const char *at)
{
	return jvm_starts_with(at, "[GC concurrent-") || jvm_starts_with(at, "[CMS-concurrent-") ||
	       jvm_starts_with(at, "[Concurrent ") || jvm_starts_with(at, "[Pause ");
}

bool jdk8_is_header(const char *text)
{
	return (jvm_starts_with(text, "OpenJDK ") || jvm_starts_with(text, "Java HotSpot")) &&
	       strstr(text, " JRE (");
}

static const char *find_event(const char *line)
{
	const char *at = line;

	while ((at = strchr(at, '[')) && !jdk8_opens_pause(line, at) && !jdk8_opens_message(at))
		at++;
	return at;
}

bool jdk8_announces_rotation(const char *text)
{
	return is_digit(*text) && strstr(text, " GC log file created ");
}

/* Of the summary at exit, which is all that a JVM that never collected may leave. */
static bool starts_heap_summary(const char *at)
{
	if (!scan_text(&at, "PSYoungGen") && !scan_text(&at, "def new generation") &&
	    !scan_text(&at, "par new generation") && !scan_text(&at, "garbage-first heap"))
		return false;
	scan_spaces(&at);
	return jvm_starts_with(at, "total ");
}

bool jdk8_recognises(struct line line)
{
	return jdk8_is_header(line.text) || starts_heap_summary(line.text) ||
	       jdk8_announces_rotation(line.text) || strstr(line.text, JVM_STOPPED_WORDS);
}

bool jdk8_find_record(struct line line, struct log_record *record)
{
	const char *event = find_event(line.text);
	const char *text = event ?: strstr(line.text, JVM_STOPPED_WORDS), *start = text;
	int64_t number;

	if (!text || graalvm_is_full_pause(text))
		return false;

	struct jvm_stamp stamp = scan_stamp_back(line.text, &start, &number);
	bool stamped = measured(stamp.clock_ns) || measured(stamp.unix_ns);
	bool timed = strstr(text, " secs]");
	bool is_pause = event && (jdk8_opens_pause(line.text, event) ||
				  (jvm_starts_with(event, "[Pause ") && strstr(event, " ms]")));

	*record = jvm_record(is_pause ? RECORD_PAUSE : RECORD_DETAIL, start, stamp);
	record->may_have_twin = !event;
	if (stamped || timed)
		record->fingerprint = log_text_fingerprint(HASH_SEED, start);
	return stamped || timed || jvm_starts_with(text, "[GC pause ") ||
	       jvm_starts_with(text, "[GC (Allocation Failure)");
}

bool jdk8_is_histogram_row(const char *at)
{
	int64_t number;

	if (!scan_integer(&at, &number) || !scan_text(&at, ": "))
		return false;
	scan_spaces(&at);
	return scan_integer(&at, &number) && *at == ' ';
}

bool jdk8_may_be_wrapped(struct line line)
{
	const char *bracket = strrchr(line.text, '[');

	return bracket && !strchr(bracket, ']') &&
	       (!strcmp(bracket, "[GC") || jdk8_opens_message(bracket));
}

bool jdk8_continues_wrapped(const char *open_line, const char *next)
{
	if (strcmp(strrchr(open_line, '['), "[GC") != 0)
		return *next != ',' && next[strcspn(next, "[]")] == ']';
	return jvm_starts_with(next, "ref-proc") || jvm_starts_with(next, "concurrent-") ||
	       jvm_starts_with(next, "remark") || jvm_starts_with(next, "cleanup");
}

static int brackets_opened(const char *at)
{
	int depth = 0;

	for (; (at = strpbrk(at, "[]")); at++)
		depth += *at == '[' ? 1 : -1;
	return depth;
}

int jdk8_shows_order(const char *first, const char *second)
{
	static const char *const neighbours[][2] = {
		{ "Desired survivor", "- age" },
		{ "Desired survivor", ": " },
		{ "- age", ": " },
		{ "[Eden: ", "[Times: " },
	};

	for (size_t i = 0; i < ARRAY_SIZE(neighbours); i++)
		if (jvm_starts_with(first, neighbours[i][0]) &&
		    jvm_starts_with(second, neighbours[i][1]))
			return 2;
	/* This is weaker: the end of one pause also lies beside the start of the next. */
	return strstr(second, " secs]") && brackets_opened(second) < 0 &&
	       brackets_opened(first) > 0 && find_event(first);
}
