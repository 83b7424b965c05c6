/* Notes tell what the figures leave out, and where they may mislead. */
#pragma once

#include <stdint.h>

/* Stored in recordings: only append. */
enum note_severity {
	NOTE_INFO = 0,
	NOTE_WARNING = 1, /* Something is missing from the figures, or wrong in them. */
	NOTE_SEVERITY_COUNT,
};

/* Something that a reader of the figures should know, as a sentence. */
struct note {
	int64_t process; /* 0 if it is about the whole recording. */
	const char *text;
	/* Shared by notes that differ only in a name or number. NULL in format 1. */
	const char *code;
	enum note_severity severity;
	int64_t count; /* How often it happened. */
};
