/*
 * The notes of a report, each text once. Notes with the same code form a group, of which only the
 * first few are kept. So thousands of one kind cannot crowd out a warning of another.
 */
#pragma once

#include "base/dictionary.h"
#include "model/model.h"

struct merged_note {
	char *text, *code;
	enum note_severity severity;
	int64_t count;
	int64_t process; /* The first process that sent it; 0 for the whole recording. */
	int64_t process_count;
	int64_t similar_left_out; /* Counted on the last note that was kept of its group. */
};

/* Starts zeroed. */
struct notes {
	struct dictionary by_text; /* Of struct merged_note, in order of arrival. */
	struct dictionary groups, senders;
	int64_t left_out; /* Those that came when there were too many groups. */
};

void notes_add(struct notes *notes, const struct note *note);
void notes_deinit(struct notes *notes);
