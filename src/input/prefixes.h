/*
 * Prefixes that we have no rule for. They are learned from what stands before records, and can then
 * be taken off every line. A prefix's key is its text without what changes from line to line.
 */
#pragma once

#include "base/dictionary.h"
#include "logs/log.h"

#define MOST_ORIGINS 65536

/* What a key leaves out. The first with which prefixes recur is used. */
enum masking { MASK_TIMES, MASK_NUMBERS, MASK_IDS, MASKING_COUNT };

#define LONGEST_KEY 400

/* Starts zeroed. */
struct prefixes {
	struct dictionary seen[MASKING_COUNT];
	int64_t records, bare_records;
	const struct prefix *previous, *previous_in_sequence;
	bool alternate; /* A prefix came back after another. */
	bool alternate_in_sequence; /* The same among the records that are numbered in sequence. */

	/* After prefixes_settle. */
	enum masking masking;
	bool steady_lengths[LONGEST_KEY + 1];
	size_t longest, steady_count;
};

void prefixes_learn(struct prefixes *prefixes, struct line line, const struct log_record *record);

/*
 * Decides which prefixes are *steady*, that is, put before every line of an origin, and which were
 * only the program's own output. Returns false if none is steady.
 */
bool prefixes_settle(struct prefixes *prefixes);

/* Takes a steady prefix off the line, and gives the name in it, which may be "". NULL if none. */
const char *prefixes_strip(const struct prefixes *prefixes, struct line *line);

void prefixes_deinit(struct prefixes *prefixes);
