#include "logs/reader.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "logs/broken_line.h"
#include "logs/formats.h"
#include "logs/line_splitter.h"

#define LONGEST_MAGIC 16

struct parser {
	const struct log_format *format;
	void *state;
};

struct place {
	const char *file;
	int64_t line;
};

struct log {
	struct parser parsers[MOST_LOG_FORMATS];
	size_t parser_count;
	const struct log_format *format; /* The one that is parsing. */
	bool detects;
	struct sink sink;
	struct log_watcher watcher;
	int64_t *run_count;
	struct line_splitter splitter;
	struct strings names; /* Of the files so far. */
	int64_t line_number;
	int64_t not_understood;
	struct place first_not_understood;
	struct broken_line waiting;
	int64_t waiting_broken_number; /* 0 if that line is fine without a rest. */
	bool finished;
};

static struct parser *parser_of(struct log *log, const struct log_format *format)
{
	for (size_t i = 0; i < log->parser_count; i++)
		if (log->parsers[i].format == format)
			return &log->parsers[i];
	return NULL;
}

void log_expect(struct log *log, const struct log_format *format)
{
	if (!parser_of(log, format))
		log->parsers[log->parser_count++] =
			(struct parser){ format, must_calloc(1, format->state_size) };
}

struct log *log_create(const struct log_format *format, struct sink sink, int64_t *run_count)
{
	struct log *log = must_calloc(1, sizeof(*log));

	log->sink = sink;
	log->run_count = run_count;
	log->detects = !format;
	if (format)
		log_expect(log, format);
	return log;
}

void log_watch(struct log *log, struct log_watcher watcher)
{
	log->watcher = watcher;
}

bool log_is_repeat(struct log *log, struct log_record *record)
{
	return log->watcher.is_repeat && log->watcher.is_repeat(log->watcher.self, record);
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

static void count_not_understood(struct log *log, int64_t line_number)
{
	if (!log->not_understood++)
		log->first_not_understood = (struct place){ file_name(log), line_number };
}

void log_not_understood(struct log *log)
{
	count_not_understood(log, log->line_number);
}

int64_t log_lines_not_understood(const struct log *log)
{
	return log->not_understood;
}

static void stop_waiting(struct log *log)
{
	if (log->waiting.format && log->waiting_broken_number)
		count_not_understood(log, log->waiting_broken_number);
	log->waiting.format = NULL;
}

void log_await_rest(struct log *log, struct line line, size_t own_length, bool broken)
{
	stop_waiting(log);
	log->waiting_broken_number = broken ? log->line_number : 0;
	if (!broken_line_begin(&log->waiting, log->format, line, own_length) && broken)
		log_not_understood(log);
}

static bool parse(struct log *log, const struct parser *parser, struct line line)
{
	log->format = parser->format;
	return parser->format->parse_line && parser->format->parse_line(log, parser->state, line);
}

/* Returns whether the line was a piece of the one that is waiting. */
static bool take_piece(struct log *log, struct line line)
{
	enum joining joining = broken_line_add(&log->waiting, &line);

	if (joining == JOINING_DONE)
		parse(log, parser_of(log, TAKE(log->waiting.format)), line);
	else if (joining == JOINING_FAILED)
		stop_waiting(log);
	return joining == JOINING_DONE ||
	       (joining == JOINING_GOES_ON && log->waiting_broken_number);
}

static void take_unclaimed_line(struct log *log, struct line line)
{
	struct log_record record;
	const struct log_format *format = log_format_of_record(line, NULL, &record);

	if (!format && !log->parser_count)
		format = log_format_of_banner(line);
	if (format && !parser_of(log, format)) {
		log_expect(log, format);
		parse(log, parser_of(log, format), line);
	} else if (!log->waiting.format && log_line_is_gc_like(line)) {
		log_not_understood(log);
	}
}

static inline void take_line(struct log *log, struct line line, int64_t number)
{
	log->line_number = number;
	if (log->waiting.format && take_piece(log, line))
		return;
	for (size_t i = 0; i < log->parser_count; i++)
		if (parse(log, &log->parsers[i], line))
			return;
	if (log->detects)
		take_unclaimed_line(log, line);
}

void log_take_line(struct log *log, struct line line, int64_t number)
{
	take_line(log, line, number);
}

static bool take_split_line(void *context, struct line line)
{
	struct log *log = context;

	take_line(log, line, log->splitter.number);
	return true;
}

static inline struct error *pass_lines(struct byte_reader bytes, struct line_splitter *splitter,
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
	*found = log_format_of_magic(peeked->start, peeked->end);
	return err;
}

void log_begin_file(struct log *log, const char *name)
{
	stop_waiting(log);
	strings_add(&log->names, name);
	log->splitter.number = 0;
	for (size_t i = 0; log->names.count > 1 && i < log->parser_count; i++) {
		log->format = log->parsers[i].format;
		if (log->format->next_file)
			log->format->next_file(log, log->parsers[i].state);
	}
}

struct error *log_read_file(struct log *log, struct byte_reader bytes, const char *name)
{
	const struct log_format *binary = NULL;
	struct peeked peeked;
	struct error *err = log->parser_count ? NULL : find_binary_format(&bytes, &peeked, &binary);

	if (err)
		return err;
	log_begin_file(log, name);
	if (binary)
		log_expect(log, binary);
	log->format = log->parsers[0].format;
	if (log->format && log->format->parse_bytes)
		return log->format->parse_bytes(log, log->parsers[0].state, bytes);
	return pass_lines(bytes, &log->splitter, take_split_line, log);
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
		take_split_line(log, line);
	return err;
}

void log_finish(struct log *log)
{
	bool several = log->names.count > 1;

	if (log->finished || !log->parser_count)
		return;
	log->finished = true;
	stop_waiting(log);
	for (size_t i = 0; i < log->parser_count; i++) {
		log->format = log->parsers[i].format;
		if (log->format->finish)
			log->format->finish(log, log->parsers[i].state);
	}
	if (log->not_understood)
		sink_warn(log->sink, 0, "lines_skipped",
			  "%" PRId64 " GC-like %s not understood; the first is line %" PRId64
			  "%s%s.",
			  log->not_understood, log->not_understood == 1 ? "line was" : "lines were",
			  log->first_not_understood.line, several ? " of " : "",
			  several ? log->first_not_understood.file : "");
}

void log_destroy(struct log *log)
{
	if (!log)
		return;
	log_finish(log);
	line_splitter_deinit(&log->splitter);
	strings_clear(&log->names);
	for (size_t i = 0; i < log->parser_count; i++)
		free(log->parsers[i].state);
	free(log);
}
