#include "input/survey.h"

/* Threads stamp their lines before they wait to write them, so small steps back mean nothing. */
#define LONG_STEP_NS (NS_PER_S / 10)
#define FEWEST_JUMPS 3

static int order_of(int64_t earlier, int64_t later)
{
	return measured(earlier) && measured(later) ? measure_compare(later, earlier) : 0;
}

int record_order(const struct log_record *earlier, const struct log_record *later)
{
	if (measured(earlier->unix_ns) && measured(later->unix_ns))
		return order_of(earlier->unix_ns, later->unix_ns);
	if (measured(earlier->clock_ns) && measured(later->clock_ns))
		return order_of(earlier->clock_ns, later->clock_ns);
	return order_of(earlier->number, later->number);
}

static void note_first(struct survey *survey, const struct log_record *record)
{
	struct log_record *first = &survey->first;

	if (!survey->records)
		*first = *record;
	if (!measured(first->clock_ns) && !measured(first->unix_ns)) {
		first->clock_ns = record->clock_ns;
		first->unix_ns = record->unix_ns;
	}
	if (!measured(first->number))
		first->number = record->number;
	first->process = first->process ?: record->process;
	survey->several_processes |= record->process && record->process != first->process;

	struct first_records *list =
		record->role == RECORD_PAUSE ? &survey->pauses : &survey->details;
	if (record->fingerprint && record->role != RECORD_HEADER &&
	    list->count < SURVEY_FIRST_RECORDS)
		list->items[list->count++] = *record;
}

/* After a restart, time goes on from 0. Between two processes, it jumps back to where it was. */
static void note_jump(struct survey *survey, int64_t from_ns, int64_t to_ns, int64_t line_number)
{
	if (!measured(from_ns) || !measured(to_ns))
		return;
	if (from_ns - to_ns > LONG_STEP_NS) {
		survey->long_steps_back++;
		survey->left_off_ns = measure_max(survey->left_off_ns, from_ns);
		survey->first_step_back_line = survey->first_step_back_line ?: line_number;
	} else if (survey->left_off_ns && to_ns >= survey->left_off_ns) {
		survey->resumptions += survey->left_off_ns - from_ns > to_ns - survey->left_off_ns;
		survey->left_off_ns = 0;
	}
}

static void note_sequence(struct survey *survey, const struct log_record *record,
			  int64_t line_number)
{
	if (record->begins_run)
		survey->sequence_number = UNMEASURED;
	if (!record->in_sequence)
		return;
	if (record->fingerprint == survey->sequence_fingerprint) {
		survey->sequence_repeats++;
		return;
	}
	if (survey->sequence_length++ && record->number <= survey->sequence_number) {
		survey->sequence_breaks++;
		survey->first_step_back_line = survey->first_step_back_line ?: line_number;
	}
	survey->sequence_number = record->number;
	survey->sequence_fingerprint = record->fingerprint;
}

static void note_step(struct survey *survey, const struct log_record *record, int64_t line_number)
{
	const struct log_record *previous = &survey->previous;
	int order = record_order(previous, record);

	if (record->begins_run)
		survey->left_off_ns = 0;
	/* A restart is a step back. Read backwards, it is a step forwards from a run's start. */
	survey->forwards += order > 0 && (!previous->begins_run || survey->records == 1);
	survey->backwards +=
		order < 0 && (!record->begins_run || measured(record->unix_ns) ||
			      (previous->number == record->number + 1 && measured(record->number)));
	if (!record->begins_run)
		note_jump(survey, previous->clock_ns, record->clock_ns, line_number);
}

static void note_other_line(struct survey *survey, struct line line, int64_t number)
{
	if (survey->records)
		return;
	survey->banner = survey->banner ?: log_format_of_banner(line);
	survey->foreign = survey->foreign ?: log_foreign_format(line);
	if (!survey->gc_like_line && log_line_is_gc_like(line))
		survey->gc_like_line = number;
}

void survey_add(struct survey *survey, struct line line, int64_t number,
		const struct log_format *format, const struct log_record *record)
{
	uint64_t hash = log_text_fingerprint(HASH_SEED, line.text);
	bool doubled = hash == survey->previous_line;
	size_t known = 0;

	survey->previous_line = hash;
	survey->entry_has_record &= survey->follows;
	survey->digest = hash_word(survey->digest, hash);
	survey->bytes += survey->records ? (int64_t)line.length + 1 : 0;
	if (!format) {
		note_other_line(survey, line, number);
		return;
	}
	while (known < survey->format_count && survey->formats[known] != format)
		known++;
	if (known == survey->format_count)
		survey->formats[survey->format_count++] = format;
	survey->doubled_records += doubled;
	note_first(survey, record);
	if (format == survey->formats[0] && record->role != RECORD_BROKEN && !doubled) {
		note_sequence(survey, record, number);
		if (survey->records && !survey->entry_has_record &&
		    record->process == survey->previous.process)
			note_step(survey, record, number);
		survey->previous = *record;
	} else if (!survey->records) {
		survey->previous = *record;
	}
	survey->entry_has_record = true;
	survey->latest_format = format;
	survey->records++;
}

bool survey_take(struct survey *survey, struct line line, int64_t number, struct log_record *record)
{
	const struct log_format *format = log_format_of_record(line, survey->latest_format, record);

	survey_add(survey, line, number, format, record);
	return format;
}

const struct log_format *survey_format(const struct survey *survey)
{
	return survey->formats[0] ?: survey->foreign ? NULL : survey->banner;
}

bool survey_is_newest_first(const struct survey *survey)
{
	/* One step back may be a restart, unless the numbers go back with it. */
	return survey->backwards > 4 * survey->forwards &&
	       (survey->backwards > 1 || survey->sequence_breaks);
}

bool survey_is_doubled(const struct survey *survey)
{
	return survey->doubled_records > 1 && survey->doubled_records * 2 + 1 >= survey->records;
}

bool survey_is_jumbled(const struct survey *survey)
{
	return (survey->sequence_breaks >= FEWEST_JUMPS &&
		survey->sequence_breaks * 4 > survey->sequence_length) ||
	       (survey->resumptions >= FEWEST_JUMPS &&
		survey->resumptions * 2 > survey->long_steps_back);
}

bool survey_is_one_sequence(const struct survey *survey)
{
	return survey->sequence_length >= FEWEST_JUMPS && !survey->sequence_breaks &&
	       !survey->sequence_repeats && !survey->long_steps_back && survey->format_count == 1;
}

bool survey_has_one_clock(const struct survey *survey)
{
	/* Copies of one log under two prefixes would have as many ties as steps forwards. */
	return !survey->sequence_length && survey->format_count == 1 &&
	       !survey->several_processes && measured(survey->first.clock_ns) &&
	       !survey->backwards && !survey->long_steps_back && survey->forwards >= FEWEST_JUMPS &&
	       survey->forwards * 3 > survey->records * 2;
}
