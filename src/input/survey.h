/* What the records in a stream show: its formats, where it starts, and how it is ordered. */
#pragma once

#include "logs/formats.h"

#define SURVEY_FIRST_RECORDS 3

struct first_records {
	struct log_record items[SURVEY_FIRST_RECORDS];
	size_t count;
};

/* Starts zeroed. The records that it keeps have no `start`. */
struct survey {
	const struct log_format *formats[MOST_LOG_FORMATS]; /* In order of appearance. */
	size_t format_count;
	const struct log_format *latest_format, *banner;
	const char *foreign;
	int64_t gc_like_line; /* The number of the first that no format knows; or 0. */
	int64_t records, bytes; /* The bytes are counted from the first record on. */
	uint64_t digest, previous_line;

	struct log_record first; /* Each field is the first that was measured. */
	struct first_records pauses, details;

	bool follows; /* The caller sets it for a line that is in one entry with the previous. */
	bool entry_has_record;
	int64_t doubled_records;
	bool several_processes;
	struct log_record previous;
	int64_t forwards, backwards; /* Steps in time, from one record to the next. */
	/* A resumption is a jump forwards to where the uptime was before a long step back. */
	int64_t left_off_ns, long_steps_back, resumptions;
	/* Of the records that are in_sequence. At a break, the number does not rise. */
	int64_t sequence_length, sequence_number, sequence_breaks, sequence_repeats;
	uint64_t sequence_fingerprint;
	int64_t first_step_back_line;
};

/* Returns whether the line is a record, and then fills it in. */
bool survey_take(struct survey *survey, struct line line, int64_t number,
		 struct log_record *record);
/* The same for a line that was looked at before. The format is NULL if it is no record. */
void survey_add(struct survey *survey, struct line line, int64_t number,
		const struct log_format *format, const struct log_record *record);

/* Its main format; NULL if it holds nothing that we read. */
const struct log_format *survey_format(const struct survey *survey);

bool survey_is_newest_first(const struct survey *survey);
/* Every line comes twice. */
bool survey_is_doubled(const struct survey *survey);
/* Time jumps back and forth, as it does when processes share a stream, or lines were shuffled. */
bool survey_is_jumbled(const struct survey *survey);
/* The numbers of its collections rise throughout, so one process wrote them all. */
bool survey_is_one_sequence(const struct survey *survey);

/* It has no such numbers, but its uptime rises throughout. That suggests one process. */
bool survey_has_one_clock(const struct survey *survey);

/* Positive if `later` is later, by date, uptime or number. 0 if they tie, or cannot be compared. */
int record_order(const struct log_record *earlier, const struct log_record *later);
