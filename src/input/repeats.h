/*
 * Tells records that were logged twice, by two outputs or in overlapping copies. Two are the same
 * if their fingerprints and stamps agree. Only the latest REPEATS_WINDOW records are remembered.
 */
#pragma once

#include "logs/reader.h"

#define REPEATS_WINDOW 65536

/* Starts zeroed. */
struct repeats {
	struct remembered *ring;
	struct repeats_index *index;
	int64_t capacity; /* Of the ring: a power of two. */
	int64_t count; /* Of all that were ever remembered. */
	int64_t log_start, run_start; /* The count when the log began, and the latest run. */
	bool stamps_differ; /* Some records have a stamp that others lack. */
	bool run_has_pause, after_repeat;

	/* Of the log that is being read. */
	struct log_record last; /* Its fingerprint and stamps, and the latest number of any. */
	int64_t highest_number, highest_stamp_ns; /* In the latest run. */
	int64_t repeated_pauses;
	int64_t unexplained_restarts; /* The uptime went back, and no run was seen to begin. */
	int64_t like_earlier_run; /* Pauses that an earlier run had too, in a log without dates. */
};

void repeats_begin_log(struct repeats *repeats);
struct log_watcher repeats_watcher(struct repeats *repeats);

/* Whether the log has had this record, in any run. */
bool repeats_include(const struct repeats *repeats, const struct log_record *record);
bool record_is_same(const struct log_record *a, const struct log_record *b);

void repeats_deinit(struct repeats *repeats);
