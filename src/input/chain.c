#include "input/chain.h"

#include <inttypes.h>

#include "input/rotation.h"
#include "input/timeless.h"

/* Passes the lines of one part to a log, without those that the log has already had. */
struct part_reading {
	struct log *log;
	struct repeats *repeats;
	const struct log_format *format;
	bool catching_up; /* The part starts with lines that an earlier part had too. */
	int64_t skipped_pauses;
	bool doubled, awaits_double;
	uint64_t previous_line;
};

static bool is_second_copy(struct part_reading *reading, struct line line)
{
	uint64_t hash = log_text_fingerprint(HASH_SEED, line.text);
	bool second = reading->awaits_double && hash == reading->previous_line;
	struct log_record record;

	reading->awaits_double = !second;
	reading->previous_line = hash;
	if (second && log_format_of_record(line, reading->format, &record))
		reading->repeats->repeated_pauses += record.role == RECORD_PAUSE;
	return second;
}

static bool is_past_overlap(const struct part_reading *reading, const struct log_record *record)
{
	bool is_comparable = measured(record->clock_ns) || measured(record->unix_ns) ||
			     record->role == RECORD_PAUSE;

	if (!is_comparable || record->role == RECORD_BROKEN ||
	    repeats_include(reading->repeats, record))
		return false;
	return record_order(&reading->repeats->last, record) >= 0 ||
	       (record->begins_run && reading->skipped_pauses);
}

static bool was_read_before(struct part_reading *reading, struct line line)
{
	const struct log_record *last = &reading->repeats->last;
	struct log_record record;

	if (!log_format_of_record(line, reading->format, &record))
		return true;
	if (!reading->format->stands_alone && is_past_overlap(reading, &record)) {
		reading->catching_up = false;
		return false;
	}
	reading->catching_up = !record_is_same(last, &record);
	reading->skipped_pauses += record.role == RECORD_PAUSE;
	return true;
}

static bool read_line(void *self, struct line line, int64_t number)
{
	struct part_reading *reading = self;

	if (!(reading->doubled && is_second_copy(reading, line)) &&
	    !(reading->catching_up && was_read_before(reading, line)))
		log_take_line(reading->log, line, number);
	return true;
}

static struct error *read_directly(struct log *log, const struct part *part)
{
	CLEANUP(byte_stream_closep) struct byte_stream *stream = NULL;
	struct error *err = member_open(part->member, &stream);

	if (err)
		return err;
	err = log_read_file(log, byte_stream_reader(stream), part->title);
	part->member->cut |= byte_stream_was_cut(stream);
	return err;
}

static struct error *read_part(const struct parts *parts, struct part *part,
			       struct part_reading reading)
{
	part->done = true;
	reading.format = part_format(part);
	reading.doubled = survey_is_doubled(&part->survey);
	log_expect(reading.log, reading.format);
	for (size_t i = 0; i < part->survey.format_count; i++)
		log_expect(reading.log, part->survey.formats[i]);
	if (!part->track && !reading.catching_up && !reading.doubled)
		return read_directly(reading.log, part);
	log_begin_file(reading.log, part->title);

	struct error *err = part_each_line(parts, part, read_line, &reading);
	reading.repeats->repeated_pauses += reading.skipped_pauses;
	return err;
}

struct successor {
	struct part *part;
	enum relation relation;
};

static struct successor find_successor(const struct parts *parts, const struct part *first,
				       const struct part *latest, const struct repeats *read)
{
	struct successor best = { NULL, RELATION_NONE };

	ARRAY_FOR_EACH(item, parts->list) {
		struct part *part = *item;

		if (part->done || !rotation_are_alike(first, part) ||
		    survey_is_jumbled(&part->survey))
			continue;

		enum relation relation = rotation_relation(first, latest, read, part);
		if (relation > best.relation || (relation && relation == best.relation &&
						 rotation_starts_before(part, best.part)))
			best = (struct successor){ part, relation };
	}
	return best;
}

/* A file that holds the start of its run comes after no other, unless that is a longer copy. */
static bool may_follow(const struct part *part, const struct part *other)
{
	const struct first_records *own = &part->survey.pauses, *others = &other->survey.pauses;

	return !own->count || !own->items[0].begins_run || !others->count ||
	       measured(own->items[0].unix_ns) || record_is_same(&own->items[0], &others->items[0]);
}

static struct part *earliest_like(const struct parts *parts, struct part *like)
{
	struct part *earliest = like;

	if (like->binary_format || part_format(like)->stands_alone || !like->survey.records)
		return like;
	ARRAY_FOR_EACH(part, parts->list)
		if (!(*part)->done && (*part)->survey.records && rotation_are_alike(like, *part) &&
		    may_follow(like, *part) && rotation_starts_before(*part, earliest))
			earliest = *part;
	return earliest;
}

static void send_notes(struct sink sink, const struct part *first, const struct repeats *repeats,
		       bool overlapped)
{
	int64_t count = repeats->repeated_pauses;

	if (count)
		sink_note(sink, 0, "pauses_repeated",
			  "%s: %" PRId64
			  " %s logged again, by a second output or in an overlapping "
			  "copy. Each counts once.",
			  first->title, count, count == 1 ? "pause was" : "pauses were");
	else if (overlapped)
		sink_note(sink, 0, "file_repeated", "A copy of %s was given too. It counts once.",
			  first->title);
	if (repeats->like_earlier_run >= SURVEY_FIRST_RECORDS)
		sink_warn(sink, 0, "runs_alike",
			  "%s is ambiguous: it starts again, and then has pauses exactly like "
			  "earlier ones. It has no dates to tell a restart from a second copy, and "
			  "all are counted. Given as separate files, copies count once.",
			  first->title);
}

static struct error *read_jumbled(const struct parts *parts, struct part *part,
				  struct repeats *repeats, struct sink sink, int64_t *run_count)
{
	struct timeless timeless = { .output = sink };
	CLEANUP(log_destroyp)
	struct log *log = log_create(NULL, timeless_sink(&timeless), run_count);

	log_watch(log, repeats_watcher(repeats));

	struct error *err =
		read_part(parts, part, (struct part_reading){ .log = log, .repeats = repeats });
	log_finish(log);
	*run_count = timeless.process ?: *run_count;
	sink_warn(sink, 0, "lines_jumbled",
		  "%s is ambiguous: from line %" PRId64
		  " on, its times jump back and forth. Either "
		  "several processes wrote it, and no prefix tells them apart, or its lines are "
		  "shuffled. All pauses are counted, but the number of processes, their run time "
		  "and GC's share are unknown.",
		  part->title, part->survey.first_step_back_line);
	send_notes(sink, part, repeats, false);
	return error_wrap(err, "cannot read %s", part->member->name);
}

struct error *chain_read(struct parts *parts, struct part *like, struct repeats *repeats,
			 struct sink sink, int64_t *run_count)
{
	struct part *first = earliest_like(parts, like), *latest = first;
	struct successor next = { first, RELATION_FOLLOWS };
	int64_t runs_before = *run_count;
	bool overlapped = false;

	repeats_begin_log(repeats);
	if (survey_is_jumbled(&first->survey))
		return read_jumbled(parts, first, repeats, sink, run_count);

	CLEANUP(log_destroyp) struct log *log = log_create(NULL, sink, run_count);
	log_watch(log, repeats_watcher(repeats));
	for (; next.relation >= RELATION_FOLLOWS;
	     next = find_successor(parts, first, latest, repeats)) {
		struct part_reading reading = { .log = log,
						.repeats = repeats,
						.catching_up = next.relation == RELATION_OVERLAPS };
		struct error *err = read_part(parts, latest = next.part, reading);

		if (err)
			return error_wrap(err, "cannot read %s", latest->member->name);
		overlapped |= reading.catching_up;
	}
	log_finish(log);
	send_notes(sink, first, repeats, overlapped);
	if (repeats->unexplained_restarts && *run_count > runs_before + 1 &&
	    first->survey.format_count == 1)
		sink_warn(sink, 0, "time_goes_back",
			  "%s is ambiguous: its time goes back without the start of a process, and "
			  "each stretch counts as a process of its own. If it was joined from "
			  "several files, name those instead.",
			  first->title);
	if (next.relation == RELATION_UNCLEAR)
		sink_note(
			sink, 0, "rotation_unclear",
			"%s could be a later part of %s, but neither dates, GC ids nor the names "
			"show it. They count as two processes; join them with cat if they are one.",
			next.part->title, latest->title);
	if (*run_count == runs_before)
		sink_warn(sink, 0, "no_whole_line",
			  "%s looks like a %s, but has no complete line in that format.",
			  first->title, part_format(first)->name);
	return NULL;
}
