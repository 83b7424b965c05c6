/*
 * What a log format is, and what it has to work with. A new format is one file that defines a
 * struct log_format, and one row in formats.c.
 */
#pragma once

#include "logs/byte_reader.h"
#include "model/sink.h"
#include "wire/hash.h"

struct log;

/*
 * One line, cleaned: UTF-8 with a closing NUL, and without its line end, colour codes, NULs, or
 * white space at either end. Other kinds of space have become plain ones. It may be empty, and may
 * be the program's own output, or start with some.
 */
struct line {
	const char *text;
	uint32_t length; /* 32 bits, so that the struct is passed in two registers. */
	bool unterminated; /* The input ends here, perhaps in the middle of a number. */
	uint16_t trailing_spaces; /* How many were taken off. */
};

enum record_role {
	RECORD_PAUSE, /* It stands for a pause, or for a cycle with its pauses. */
	RECORD_DETAIL,
	RECORD_HEADER,
	RECORD_BROKEN, /* It starts like a pause, and ends too early. */
};

/*
 * What a line of GC output says by itself. src/input uses records to choose formats, find
 * prefixes, put lines and files in order, and detect repeats.
 */
struct log_record {
	enum record_role role;
	const char *start; /* Of what the runtime wrote. A prefix or other output lies before it. */
	uint64_t fingerprint; /* Equal for two copies. 0 if different records may look alike. */
	int64_t clock_ns, unix_ns, number; /* Each may be unmeasured. */
	uint64_t process; /* Tells apart processes that share a stream; 0 if the line does not. */
	bool begins_run;
	bool may_have_twin; /* Another record of the same millisecond may have the same text. */
	bool in_sequence; /* In a run, the numbers of such records always rise. */
};

static inline struct log_record log_record_new(enum record_role role, const char *start)
{
	return (struct log_record){ .role = role,
				    .start = start,
				    .clock_ns = UNMEASURED,
				    .unix_ns = UNMEASURED,
				    .number = UNMEASURED };
}

uint64_t log_text_fingerprint(uint64_t seed, const char *text);

struct log_format {
	const char *name; /* Ends in " log"; it becomes process.origin. */
	const char *description; /* For the list of what we read. */
	size_t state_size; /* The state starts zeroed, and must stay bounded. */

	bool (*find_record)(struct line line, struct log_record *record);
	/* Optional. A banner or the like, which chooses the format only if there is no record. */
	bool (*recognises)(struct line line);
	/* Returns false if the line may be another format's. */
	bool (*parse_line)(struct log *log, void *state, struct line line);
	/*
	 * Optional, for records of several lines. How strongly it shows that the lines are in
	 * order, if `second` comes right after `first`; 0 if it shows nothing.
	 */
	int (*shows_order)(const char *first, const char *second);
	bool stands_alone; /* A file never continues the run of another. */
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

int64_t log_lines_not_understood(const struct log *log);

/*
 * The line being parsed may be the start of a pause whose rest is on the next lines. If it is, the
 * joined line is parsed. If no rest comes and `broken` is set, the line counts as not understood.
 * Whatever follows the first `own_length` bytes may be the program's own output.
 */
void log_await_rest(struct log *log, struct line line, size_t own_length, bool broken);

/*
 * Formats ask this of each record before they use it, and leave out a repeat. A repeat gets any
 * stamp that only its first copy had.
 */
bool log_is_repeat(struct log *log, struct log_record *record);
