#include "logs/reader.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "logs/line_splitter.h"

#define MOST_LINES_TO_LOCATE 10000

struct log {
	const struct log_format *format;
	void *state;
	struct sink sink;
	int64_t *run_count;
	struct line_splitter splitter;
	struct strings names; /* Of the files so far. */
	char preamble[256];
	int64_t not_understood, first_not_understood;
	const char *first_not_understood_file;
	bool finished;
};

static void settle_format(struct log *log, const struct log_format *format)
{
	log->format = format;
	log->state = format ? must_calloc(1, format->state_size) : NULL;
}

struct log *log_create(const struct log_format *format, struct sink sink, int64_t *run_count)
{
	struct log *log = must_calloc(1, sizeof(*log));

	log->sink = sink;
	log->run_count = run_count;
	settle_format(log, format);
	return log;
}

static const char *file_name(const struct log *log)
{
	return log->names.count ? log->names.items[log->names.count - 1] : NULL;
}

struct log_run log_run_begin(struct log *log, const char *runtime, int64_t capabilities)
{
	struct log_run run = { .process = process_new(++*log->run_count), .sink = log->sink };

	run.process.title = file_name(log);
	run.process.runtime = runtime;
	run.process.origin = log->format->name;
	run.process.capabilities = capabilities;
	return run;
}

void log_not_understood(struct log *log)
{
	if (log->not_understood++)
		return;
	log->first_not_understood = log->splitter.number;
	log->first_not_understood_file = file_name(log);
}

const char *log_preamble(const struct log *log)
{
	return log->preamble;
}

static const struct log_format *format_of_line(struct line line)
{
	for (const struct log_format *const *format = log_formats; line.length && *format; format++)
		if ((*format)->recognises && (*format)->recognises(line))
			return *format;
	return NULL;
}

static bool take_line(void *context, struct line line)
{
	struct log *log = context;

	if (!log->format)
		settle_format(log, format_of_line(line));
	if (log->format)
		log->format->parse_line(log, log->state, line);
	else if (line.length)
		snprintf(log->preamble, sizeof(log->preamble), "%s", line.text);
	return true;
}

static struct error *pass_lines(struct byte_stream *stream, struct line_splitter *splitter,
				bool (*take)(void *context, struct line line), void *context)
{
	for (bool at_end = false; !at_end;) {
		size_t room, got;
		char *bytes = line_splitter_room(splitter, &room);
		struct error *err = byte_stream_read(stream, bytes, room, &got);
		struct line line;

		if (err || (err = line_splitter_fill(splitter, got)))
			return err;
		at_end = got < room;
		while (line_splitter_next(splitter, at_end, &line))
			if (!take(context, line))
				return NULL;
	}
	return NULL;
}

struct error *log_each_line(int fd, bool (*take)(void *context, struct line line), void *context)
{
	CLEANUP(byte_stream_closep) struct byte_stream *stream = NULL;
	CLEANUP(line_splitter_deinit) struct line_splitter splitter = { 0 };
	struct error *err = byte_stream_open(fd, &stream);

	return err ? err : pass_lines(stream, &splitter, take, context);
}

static struct error *find_binary_format(int fd, const struct log_format **found)
{
	CLEANUP(byte_stream_closep) struct byte_stream *stream = NULL;
	struct error *err = byte_stream_open(fd, &stream);
	char start[16] = "";
	size_t got;

	if (err || (err = byte_stream_read(stream, start, sizeof(start), &got)))
		return err;
	for (const struct log_format *const *format = log_formats; *format; format++)
		if ((*format)->magic && !memcmp(start, (*format)->magic, strlen((*format)->magic)))
			*found = *format;
	return NULL;
}

struct error *log_read_file(struct log *log, int fd, const char *name)
{
	CLEANUP(byte_stream_closep) struct byte_stream *stream = NULL;
	const struct log_format *binary = NULL;
	struct error *err = log->format ? NULL : find_binary_format(fd, &binary);

	if (err || (err = byte_stream_open(fd, &stream)))
		return err;
	strings_add(&log->names, name);
	log->splitter.number = 0;
	if (binary)
		settle_format(log, binary);
	else if (log->names.count > 1 && log->format && log->format->next_file)
		log->format->next_file(log, log->state);

	if (log->format && log->format->parse_bytes)
		err = log->format->parse_bytes(log, log->state, stream);
	else
		err = pass_lines(stream, &log->splitter, take_line, log);
	if (byte_stream_was_cut(stream))
		sink_warn(log->sink, 0, "file_cut_off",
			  "%s is cut off in the middle of its compressed data.", name);
	return err;
}

struct error *log_read_more(struct log *log, int fd, size_t *size)
{
	size_t room;
	char *bytes = line_splitter_room(&log->splitter, &room);
	ssize_t got = read(fd, bytes, room);
	struct line line;

	*size = got < 0 ? 0 : (size_t)got;
	if (got < 0)
		return errno == EAGAIN ? NULL : error_from_errno("cannot read the log");

	struct error *err = line_splitter_fill(&log->splitter, *size);
	while (!err && line_splitter_next(&log->splitter, false, &line))
		take_line(log, line);
	return err;
}

void log_finish(struct log *log)
{
	bool several = log->names.count > 1;

	if (log->finished || !log->format)
		return;
	log->finished = true;
	if (log->format->finish)
		log->format->finish(log, log->state);
	if (log->not_understood)
		sink_warn(log->sink, 0, "lines_skipped",
			  "%" PRId64 " GC-like %s not understood; the first is line %" PRId64
			  "%s%s.",
			  log->not_understood, log->not_understood == 1 ? "line was" : "lines were",
			  log->first_not_understood, several ? " of " : "",
			  several ? log->first_not_understood_file : "");
}

void log_destroy(struct log *log)
{
	if (!log)
		return;
	log_finish(log);
	line_splitter_deinit(&log->splitter);
	strings_clear(&log->names);
	free(log->state);
	free(log);
}

struct identifying {
	struct log_identity *identity;
	int lines_searched;
};

static bool identify_by_line(void *context, struct line line)
{
	struct identifying *identifying = context;
	struct log_identity *identity = identifying->identity;

	if (!identity->format)
		identity->format = format_of_line(line);
	if (!identity->format)
		return true;
	return identity->format->locate && !identity->format->locate(line, &identity->position) &&
	       ++identifying->lines_searched < MOST_LINES_TO_LOCATE;
}

struct error *log_identify(int fd, struct log_identity *identity)
{
	*identity = (struct log_identity){ .position = UNMEASURED };

	struct error *err = find_binary_format(fd, &identity->format);
	if (!err && !identity->format)
		err = log_each_line(fd, identify_by_line, &(struct identifying){ identity, 0 });
	if (err || identity->format)
		return err;

	err = error_new("it is nothing that pausewatch reads, which is: its own recordings");
	for (const struct log_format *const *format = log_formats; *format; format++)
		err = error_advise(err, "%s", (*format)->description);
	return err;
}
