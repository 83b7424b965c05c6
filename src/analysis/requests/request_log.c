#include "analysis/requests/request_log.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/moment.h"
#include "base/dictionary.h"
#include "base/quantity.h"

#define LONGEST_NAME 200
#define NO_COLUMN SIZE_MAX

enum column { NAME, START, END, DURATION, PID, THREAD, COLUMN_COUNT };

/* In lower case, and with only their letters. */
static const struct heading {
	const char *text;
	enum column column;
	const char *unit; /* Of a duration that has none of its own. */
} headings[] = {
	{ "name", NAME, NULL },           { "endpoint", NAME, NULL },
	{ "start", START, NULL },         { "starttime", START, NULL },
	{ "startedat", START, NULL },     { "end", END, NULL },
	{ "endtime", END, NULL },         { "endedat", END, NULL },
	{ "duration", DURATION, NULL },   { "durations", DURATION, "s" },
	{ "durationms", DURATION, "ms" }, { "durationus", DURATION, "us" },
	{ "durationns", DURATION, "ns" }, { "pid", PID, NULL },
	{ "thread", THREAD, NULL },       { "threadid", THREAD, NULL },
	{ "tid", THREAD, NULL },
};

struct server {
	int64_t id, pid; /* The id is 0 for a process that was not selected. */
	int64_t epoch_ns;
	struct time_range time;
};

struct request_log {
	struct sink output;
	ARRAY(struct server) by_id;
	struct dictionary pausing_threads;
	size_t columns[COLUMN_COUNT];
	const char *unit;
	bool has_headings, assumed_seconds, has_fractions, knows_a_thread;
	int64_t joined, outside, unreadable, first_unreadable_line;
};

struct request_log *request_log_create(struct sink output)
{
	struct request_log *log = must_calloc(1, sizeof(*log));

	log->output = output;
	return log;
}

void request_log_destroy(struct request_log *log)
{
	if (!log)
		return;
	dictionary_deinit(&log->pausing_threads);
	free(log->by_id.items);
	free(log);
}

static void take_event(void *self, struct event event)
{
	struct request_log *log = self;
	struct process process;

	if (event.type == EVENT_REQUEST)
		return;
	if (event.type == EVENT_PROCESS) {
		process = *event.process;
		process.capabilities |= SEES_REQUESTS;
		event.process = &process;
		*ARRAY_AT(log->by_id, (size_t)process.id) = (struct server){
			process.id,
			process.pid,
			process.epoch_ns,
			{ measure_max(process.start_ns, 0),
			  measured(process.end_ns) ? process.end_ns : MEASURE_MAX }
		};
	} else if (event.type == EVENT_PAUSE && measured(event.pause->thread) &&
		   !dictionary_find(&log->pausing_threads, &event.pause->thread, sizeof(int64_t))) {
		dictionary_add(&log->pausing_threads, &event.pause->thread, sizeof(int64_t), 1);
	}
	log->output.accept(log->output.self, event);
}

struct sink request_log_sink(struct request_log *log)
{
	return (struct sink){ .accept = take_event, .self = log };
}

static const struct heading *heading_of(char *text)
{
	char *end = text;

	for (const char *c = text; *c; c++)
		if (isalpha((unsigned char)*c) || (unsigned char)*c > 127)
			*end++ = (char)tolower((unsigned char)*c);
	*end = '\0';
	for (size_t i = 0; i < ARRAY_SIZE(headings); i++)
		if (!strcmp(headings[i].text, text))
			return &headings[i];
	return NULL;
}

static struct error *read_headings(struct request_log *log, char **fields, size_t count)
{
	int times = 0;

	for (enum column column = 0; column < COLUMN_COUNT; column++)
		log->columns[column] = NO_COLUMN;
	for (size_t i = 0; i < count; i++) {
		const struct heading *heading = heading_of(fields[i]);

		if (!heading || log->columns[heading->column] != NO_COLUMN)
			continue;
		log->columns[heading->column] = i;
		log->unit = heading->unit ?: log->unit;
		times += heading->column >= START && heading->column <= DURATION;
	}
	log->has_headings = true;
	if (log->columns[NAME] == NO_COLUMN || times < 2)
		return error_new("its first line must name the columns: name, start, and end or "
				 "duration_ms; pid and thread are optional");
	ARRAY_FOR_EACH(server, log->by_id)
		if (server->id && measured(server->epoch_ns))
			return NULL;
	return error_new("the recording or GC log has no time of day to join it by; for a JVM, add "
			 "the decorator `time` to -Xlog");
}

static char *with_decimal_point(char *text)
{
	char *comma = strchr(text, ',');

	if (comma)
		*comma = '.';
	return text;
}

static int64_t read_time(char *text)
{
	struct moment moment;
	int64_t unix_ns;

	if (!moment_parse(with_decimal_point(text), &moment) ||
	    (moment.kind != MOMENT_UNIX_TIME && moment.kind != MOMENT_DATE_AND_TIME) ||
	    !moment_resolve(&moment, 0, 0, &unix_ns))
		return UNMEASURED;
	return measure_checked(unix_ns);
}

static int64_t read_duration(struct request_log *log, char *text)
{
	static const struct {
		const char *name;
		double ns;
	} units[] = { { "s", 1e9 }, { "ms", 1e6 }, { "us", 1e3 }, { "µs", 1e3 }, { "ns", 1 } };
	char *rest;
	double value = strtod(with_decimal_point(text), &rest);
	const char *unit = rest + strspn(rest, " ");

	if (rest == text || !(value >= 0))
		return UNMEASURED;
	log->assumed_seconds |= !*unit && !log->unit;
	unit = *unit ? unit : log->unit ?: "s";
	for (size_t i = 0; i < ARRAY_SIZE(units); i++)
		if (!strcmp(unit, units[i].name) && value * units[i].ns < 1e18)
			return (int64_t)(value * units[i].ns + 0.5);
	return UNMEASURED;
}

static int64_t read_id(const char *text)
{
	int64_t id;

	return quantity_integer(text, 1, INT32_MAX, &id) ? id : UNMEASURED;
}

/* A query string would make each request a name of its own, and may hold secrets. */
static const char *read_name(char *text)
{
	char *query = strchr(text, '?');

	if (query && query[1])
		*query = '\0';
	text[strnlen(text, LONGEST_NAME)] = '\0';
	return *text ? text : "(no name)";
}

/* Its start is a Unix time. Returns false if the row does not tell when it ran. */
static bool read_request(struct request_log *log, char **row, struct request *request)
{
	int64_t start_ns = read_time(row[START]), end_ns = read_time(row[END]);
	int64_t wall_ns = read_duration(log, row[DURATION]);

	log->has_fractions |=
		measure_max(start_ns, 0) % NS_PER_S || measure_max(end_ns, 0) % NS_PER_S;
	if (measured(start_ns) && measured(end_ns))
		wall_ns = measure_difference(end_ns, start_ns);
	else if (!measured(start_ns))
		start_ns = measure_difference(end_ns, wall_ns);
	*request = (struct request){ 0, read_id(row[THREAD]), start_ns, wall_ns,
				     read_name(row[NAME]) };
	return measured(start_ns) && measured(wall_ns);
}

static bool served(const struct server *server, int64_t pid, const struct request *request)
{
	int64_t start_ns = request->start_ns - server->epoch_ns;

	return server->id && measured(server->epoch_ns) &&
	       (!measured(pid) || !measured(server->pid) || pid == server->pid) &&
	       start_ns >= server->time.start_ns &&
	       start_ns + request->wall_ns <= server->time.end_ns;
}

struct error *request_log_add_row(void *self, int64_t line, char **fields, size_t count)
{
	struct request_log *log = self;
	const struct server *found = NULL;
	char *row[COLUMN_COUNT], nothing[] = "";
	struct request request;

	if (!log->has_headings)
		return read_headings(log, fields, count);
	for (enum column column = 0; column < COLUMN_COUNT; column++)
		row[column] = log->columns[column] < count ? fields[log->columns[column]] : nothing;
	if (!read_request(log, row, &request)) {
		log->first_unreadable_line = log->unreadable++ ? log->first_unreadable_line : line;
		return NULL;
	}

	int64_t pid = read_id(row[PID]);
	ARRAY_FOR_EACH(server, log->by_id) {
		if (!served(server, pid, &request))
			continue;
		if (found)
			return error_new("several processes ran during the request on line %" PRId64
					 "; add a pid column, or choose one process with --pid or "
					 "by its own GC log",
					 line);
		found = server;
	}
	log->outside += !found;
	if (!found)
		return NULL;
	log->joined++;
	log->knows_a_thread |=
		dictionary_find(&log->pausing_threads, &request.thread, sizeof(int64_t)) != NULL;
	request.process = found->id;
	request.start_ns -= found->epoch_ns;
	sink_send(log->output, EVENT_REQUEST, &request);
	return NULL;
}

struct error *request_log_finish(struct request_log *log)
{
	if (!log->joined && log->outside)
		return error_new(
			"none of its requests lies within the recorded time of its process; check "
			"the pids, the unit of durations, and the time zone, which is local unless "
			"given");
	if (!log->joined && log->unreadable)
		return error_new("line %" PRId64
				 " has no times that can be read, nor has any other; "
				 "write them as 2026-03-01T14:02:11.250Z or 1772373731.250",
				 log->first_unreadable_line);
	if (!log->joined)
		return error_new("it has no requests");
	if (log->unreadable)
		sink_warn(
			log->output, 0, "request_rows_skipped",
			"Rows of the request log whose times cannot be read were skipped: %" PRId64
			", the first on line %" PRId64 ".",
			log->unreadable, log->first_unreadable_line);
	if (log->outside)
		sink_note(
			log->output, 0, "requests_outside",
			"Requests of the log that are not wholly within the recorded time of their "
			"process were left out: %" PRId64 ".",
			log->outside);
	if (log->assumed_seconds)
		sink_note(log->output, 0, "request_log_seconds",
			  "The request log's durations were read as seconds. If they are "
			  "milliseconds, name the column duration_ms.");
	if (!log->has_fractions)
		sink_warn(log->output, 0, "request_log_coarse",
			  "The request log has whole seconds only, so pauses may be charged to the "
			  "wrong requests.");
	if (log->columns[THREAD] != NO_COLUMN && log->pausing_threads.values.count &&
	    !log->knows_a_thread)
		sink_warn(log->output, 0, "request_log_threads",
			  "No thread of the request log ever ran a pause. If its ids are not the "
			  "kernel's, the column \"triggered\" is wrong.");
	return NULL;
}
