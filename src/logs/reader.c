#include "logs/reader.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "logs/line_splitter.h"

#define MOST_LINES_TO_LOCATE 10000
#define LONGEST_MAGIC 16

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

static struct error *pass_lines(struct byte_reader bytes, struct line_splitter *splitter,
				bool (*take)(void *context, struct line line), void *context)
{
	for (bool at_end = false; !at_end;) {
		size_t room, got;
		char *buffer = line_splitter_room(splitter, &room);
		struct error *err = byte_reader_read(bytes, buffer, room, &got);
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

struct error *log_each_line(struct byte_reader bytes, bool (*take)(void *context, struct line line),
			    void *context)
{
	CLEANUP(line_splitter_deinit) struct line_splitter splitter = { 0 };

	return pass_lines(bytes, &splitter, take, context);
}

/* A reader whose first bytes were taken to look for a magic, and are given out again. */
struct peeked {
	struct byte_reader rest;
	char start[LONGEST_MAGIC];
	size_t at, end;
};

static struct error *read_peeked(void *self, void *buffer, size_t size, size_t *got)
{
	struct peeked *peeked = self;
	size_t left = peeked->end - peeked->at, again = left < size ? left : size;

	memcpy(buffer, peeked->start + peeked->at, again);
	peeked->at += again;

	struct error *err =
		byte_reader_read(peeked->rest, (char *)buffer + again, size - again, got);
	*got += again;
	return err;
}

/* Afterwards *bytes is still at its start, and holds for as long as *peeked does. */
static struct error *find_binary_format(struct byte_reader *bytes, struct peeked *peeked,
					const struct log_format **found)
{
	*peeked = (struct peeked){ .rest = *bytes };
	*bytes = (struct byte_reader){ read_peeked, peeked };

	struct error *err =
		byte_reader_read(peeked->rest, peeked->start, sizeof(peeked->start), &peeked->end);
	if (err)
		return err;
	for (const struct log_format *const *format = log_formats; *format; format++)
		if ((*format)->magic &&
		    !memcmp(peeked->start, (*format)->magic, strlen((*format)->magic)))
			*found = *format;
	return NULL;
}

struct error *log_read_file(struct log *log, struct byte_reader bytes, const char *name)
{
	const struct log_format *binary = NULL;
	struct peeked peeked;
	struct error *err = log->format ? NULL : find_binary_format(&bytes, &peeked, &binary);

	if (err)
		return err;
	strings_add(&log->names, name);
	log->splitter.number = 0;
	if (binary)
		settle_format(log, binary);
	else if (log->names.count > 1 && log->format && log->format->next_file)
		log->format->next_file(log, log->state);

	if (log->format && log->format->parse_bytes)
		return log->format->parse_bytes(log, log->state, bytes);
	return pass_lines(bytes, &log->splitter, take_line, log);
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

struct error *log_identify(struct byte_reader bytes, struct log_identity *identity)
{
	struct peeked peeked;

	*identity = (struct log_identity){ .position = UNMEASURED };

	struct error *err = find_binary_format(&bytes, &peeked, &identity->format);
	if (!err && !identity->format)
		err = log_each_line(bytes, identify_by_line, &(struct identifying){ identity, 0 });
	if (err || identity->format)
		return err;

	err = error_new("it is nothing that pausewatch reads, which is: its own recordings");
	for (const struct log_format *const *format = log_formats; *format; format++)
		err = error_advise(err, "%s", (*format)->description);
	return err;
}
