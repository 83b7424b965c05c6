/* What one line of unified logging says by itself. unified.c relates the lines to each other. */
#pragma once

#include "logs/jvm/decorators.h"
#include "logs/jvm/tracker.h"

#define STALL_WORDS "Allocation Stall ("

enum subject { SUBJECT_NONE, SUBJECT_PAUSE, SUBJECT_PHASE, SUBJECT_G1_CYCLE, SUBJECT_Z_CYCLE };

/* The part of a line from its GC id on. */
struct message {
	const char *start; /* At "GC(". */
	const char *text; /* After the id and ZGC's generation. */
	int64_t number;
	char generation; /* ZGC's: 'y' in a minor collection, 'Y' or 'O' in a major one; or NUL. */
};

bool unified_find_message(const char *text, struct message *message);

/* The same for a message that starts right there. It is inline because it runs for every line. */
static inline bool unified_read_message(const char *start, struct message *message)
{
	const char *at = start;

	if (!scan_text(&at, "GC(") || !scan_integer(&at, &message->number) || !scan_text(&at, ") "))
		return false;
	message->start = start;
	message->generation = '\0';
	if (at[0] && at[1] == ':' && at[2] == ' ') {
		message->generation = at[0];
		at += 3;
	}
	message->text = at;
	return true;
}
enum subject unified_subject_of(const char *text);

/* Our name for the collector in "Using NAME"; NULL for any other text. */
const char *unified_collector_named(const char *text);

/* Reads "WORDS [SIZES] [DURATION]". Returns where the words end; *rest is past what was read. */
const char *unified_scan_figures(const char *text, struct jvm_event *event, const char **rest);

/* Of a message, whose figures are in the event and whose words are `length` bytes long. */
void unified_message_record(const struct decorators *decorators, enum subject subject,
			    const struct jvm_event *event, const char *words, size_t length,
			    struct log_record *record);
/* Of a line without a GC id. The text is what follows the decorators. */
struct log_record unified_text_record(const struct decorators *decorators, enum record_role role,
				      const char *text);

/* Where the text of a line without an id starts, if other output stands before its decorators. */
const char *unified_find_text(const char *line);
/* A wrapped line can end at its GC id. */
bool unified_ends_in_id(struct line line);
/* Where the stamp of a further line starts, or NULL. */
const char *unified_next_stamp(const char *at);

/* As in struct log_format. */
bool unified_recognises(struct line line);
bool unified_find_record(struct line line, struct log_record *record);
