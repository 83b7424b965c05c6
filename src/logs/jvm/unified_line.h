/* What one line of unified logging says by itself. unified.c relates the lines to each other. */
#pragma once

#include "logs/jvm/tracker.h"

enum subject { SUBJECT_NONE, SUBJECT_PAUSE, SUBJECT_PHASE, SUBJECT_G1_CYCLE, SUBJECT_Z_CYCLE };

/* The part of a line from its GC id on. */
struct message {
	const char *start; /* At "GC(". */
	const char *text; /* After the id and ZGC's generation. */
	int64_t number;
	char generation; /* ZGC's: 'y' in a minor collection, 'Y' or 'O' in a major one; or NUL. */
};

bool unified_find_message(const char *text, struct message *message);
enum subject unified_subject_of(const char *text);

/* Our name for the collector in "Using NAME"; NULL for any other text. */
const char *unified_collector_named(const char *text);

/* Reads "WORDS [SIZES] [DURATION]". Returns where the words end; *rest is past what was read. */
const char *unified_scan_figures(const char *text, struct jvm_event *event, const char **rest);

/* As in struct log_format. */
bool unified_recognises(struct line line);
bool unified_locate(struct line line, int64_t *position);
