#include "input/rotation.h"

#include <stdlib.h>

/* A concurrent cycle ends under its own id, after later collections. */
#define MOST_IDS_BACK 64
/* The date and the uptime come from different clocks, which drift apart by up to this share. */
#define DRIFT_DIVISOR 1000

static bool is_rotation_suffix(const char *text, size_t length)
{
	static const char *const words[] = { "current", "bak", "old", "gz",
					     "zst",     "xz",  "bz2", "lz4" };

	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		if (length == strlen(words[i]) && !memcmp(text, words[i], length))
			return true;
	return length && strspn(text, "0123456789") >= length;
}

static size_t stem_length(const char *name)
{
	size_t length = strlen(name);

	for (size_t i = length; i-- > 0 && name[i] != '/';) {
		if (!strchr(".-_", name[i]))
			continue;
		if (!is_rotation_suffix(name + i + 1, length - i - 1))
			break;
		length = i;
	}
	return length;
}

bool rotation_names_match(const char *a, const char *b)
{
	return stem_length(a) == stem_length(b) && !memcmp(a, b, stem_length(a));
}

bool rotation_are_alike(const struct part *a, const struct part *b)
{
	return a->survey.first.process == b->survey.first.process &&
	       part_format(a) == part_format(b) && !strcmp(a->origin, b->origin);
}

bool rotation_starts_before(const struct part *a, const struct part *b)
{
	int order = record_order(&a->survey.first, &b->survey.first);

	return order ? order > 0 : a->survey.bytes > b->survey.bytes;
}

static bool was_read(const struct first_records *earliest, const struct repeats *read,
		     const struct log_record *record)
{
	for (size_t i = 0; i < earliest->count; i++)
		if (record_is_same(&earliest->items[i], record))
			return true;
	return repeats_include(read, record);
}

/* One record can be alike by chance, so all of the first few must have been read, or be later. */
static bool are_copies(const struct first_records *earliest, const struct repeats *read,
		       const struct first_records *records)
{
	for (size_t i = 0; i < records->count; i++)
		if (!was_read(earliest, read, &records->items[i]))
			return i && record_order(&read->last, &records->items[i]) >= 0;
	return records->count;
}

/* Only a pause has figures enough to prove a copy, unless there is none, or records have dates. */
static bool starts_with_copies(const struct survey *first, const struct repeats *read,
			       const struct survey *survey)
{
	return are_copies(&first->pauses, read, &survey->pauses) ||
	       ((!first->pauses.count || !survey->pauses.count ||
		 measured(survey->first.unix_ns)) &&
		are_copies(&first->details, read, &survey->details));
}

/* When the process started. */
static int64_t epoch_of(const struct log_record *record)
{
	return measure_difference(record->unix_ns, record->clock_ns);
}

static bool goes_back(int64_t earlier, int64_t later, int64_t slack)
{
	return measured(earlier) && measured(later) && earlier - later > slack;
}

enum relation rotation_relation(const struct part *first, const struct part *latest,
				const struct repeats *read, const struct part *part)
{
	const struct log_record *last = &read->last, *next = &part->survey.first;

	if (part->binary_format || !part->survey.records)
		return RELATION_NONE;
	if (part_format(part)->stands_alone)
		return part->survey.digest == first->survey.digest && part->member != first->member
			       ? RELATION_OVERLAPS
			       : RELATION_NONE;
	if (starts_with_copies(&first->survey, read, &part->survey))
		return RELATION_OVERLAPS;

	bool dated = measured(epoch_of(last)) && measured(epoch_of(next));
	int64_t apart_ns = dated ? llabs(epoch_of(last) - epoch_of(next)) : 0;
	if (dated && apart_ns <= NS_PER_MS && next->clock_ns < last->clock_ns - NS_PER_S &&
	    read->count - read->log_start > REPEATS_WINDOW)
		return RELATION_OVERLAPS;
	if ((next->begins_run && (read->run_has_pause ||
				  last->number > (next->role == RECORD_HEADER ? UNMEASURED : 0))) ||
	    goes_back(last->clock_ns, next->clock_ns, NS_PER_S / 10) ||
	    goes_back(last->unix_ns, next->unix_ns, NS_PER_S) ||
	    goes_back(last->number, next->number, MOST_IDS_BACK))
		return RELATION_NONE;
	if (dated)
		return apart_ns < NS_PER_S + (next->clock_ns - last->clock_ns) / DRIFT_DIVISOR
			       ? RELATION_FOLLOWS
			       : RELATION_NONE;

	bool numbers_go_on = measured(last->number) && (next->number == last->number ||
							next->number == read->highest_number ||
							next->number == read->highest_number + 1);
	return numbers_go_on || next->process || *part->origin ||
			       rotation_names_match(latest->member->name, part->member->name)
		       ? RELATION_FOLLOWS
		       : RELATION_UNCLEAR;
}
