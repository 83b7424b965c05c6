/*
 * What a log format is, and what it has to work with. A new format is one file that defines a
 * struct log_format, and one row in formats.c.
 */
#pragma once

#include "logs/byte_reader.h"
#include "model/sink.h"

struct log;

/*
 * One line, cleaned: UTF-8 with a closing NUL, and without its line end, colour codes, NULs, a
 * container's or journald's prefix, or white space at either end. Other kinds of space have become
 * plain ones. It may be empty, and may be the program's own output, or start with some.
 */
struct line {
	const char *text;
	size_t length;
	bool unterminated; /* The input ends here, perhaps in the middle of a number. */
};

struct log_format {
	const char *name; /* Ends in " log"; it becomes process.origin. */
	const char *description; /* For the list of what we read. */
	size_t state_size; /* The state starts zeroed, and must stay bounded. */

	/*
	 * The first line that some format recognises decides the format, and is the first parsed.
	 */
	bool (*recognises)(struct line line);
	void (*parse_line)(struct log *log, void *state, struct line line);
	/* Optional. Gives a line's place in time, by which rotated files are put in order. */
	bool (*locate)(struct line line, int64_t *position);
	/* Optional. Another file of the same format follows; it may or may not continue the run. */
	void (*next_file)(struct log *log, void *state);

	/* A binary format has these instead. The bytes start with the magic. */
	const char *magic;
	struct error *(*parse_bytes)(struct log *log, void *state, struct byte_reader bytes);

	/* Optional. Ends the open runs and frees the state's parts, once, even after an error. */
	void (*finish)(struct log *log, void *state);
};

/* NULL-terminated. */
extern const struct log_format *const log_formats[];

/* One run of a program. The format fills in `process`; its strings stay the format's. */
struct log_run {
	struct process process;
	struct sink sink;
	int64_t collection_count;
	bool announced;
};

/* The title is the file's name, unless the format sets another. Nothing is sent yet. */
struct log_run log_run_begin(struct log *log, const char *runtime, int64_t capabilities);

/* Widens the run to cover a time. The functions below do so for what they send. */
void log_run_saw_time(struct log_run *run, int64_t ns);

/* With the run's next id. Its pauses name that id, and are sent before it. */
struct collection log_run_new_collection(struct log_run *run);

/* Also adds the pause to the collection, and gives it that one's id and kind, unless NULL. */
void log_run_pause(struct log_run *run, struct collection *collection, struct pause *pause);
void log_run_collection(struct log_run *run, const struct collection *collection);
void log_run_span(struct log_run *run, enum span_type type, int64_t start_ns, int64_t wall_ns,
		  const char *name);
void log_run_totals(struct log_run *run, const struct totals *totals);
/* As sink_note and sink_warn. */
PRINTF_LIKE(3) void log_run_note(struct log_run *run, const char *code, const char *format, ...);
PRINTF_LIKE(3) void log_run_warn(struct log_run *run, const char *code, const char *format, ...);
void log_run_end(struct log_run *run);

/* The line being parsed looks like GC output, and was not understood. The report says so. */
void log_not_understood(struct log *log);

/* The last line that was not empty before the format was recognised; "" if there was none. */
const char *log_preamble(const struct log *log);
