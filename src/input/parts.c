#include "input/parts.h"

#include <stdlib.h>

#include "base/text.h"
#include "input/flight_recording.h"
#include "input/prefixes.h"
#include "input/regrouping.h"
#include "logs/reader.h"
#include "recording/read/reader.h"

/* How far past its first record a file must be bare and in order, to be read directly. */
#define SURVEYED_BYTES (INT64_C(256) << 10)

struct first_pass {
	struct survey survey;
	struct prefixes prefixes;
	bool wrapped_record, wrapped_line;
	int64_t records_named_by_entry;
};

/* Where entries name the processes, a broken one has lost its name and would become a process. */
static bool is_left_out(const struct first_pass *pass, const struct opened_line *opened)
{
	return pass->records_named_by_entry * 2 > pass->survey.records &&
	       envelopes_may_be_broken_entry(opened);
}

static void first_pass_deinit(struct first_pass *pass)
{
	prefixes_deinit(&pass->prefixes);
}

static bool look_at_line(void *self, const struct opened_line *opened)
{
	struct first_pass *pass = self;
	struct log_record record;
	int64_t doubled = pass->survey.doubled_records;

	if (is_left_out(pass, opened))
		return true;
	pass->survey.follows = opened->follows;
	pass->wrapped_line |= opened->was_wrapped;
	if (survey_take(&pass->survey, opened->line, opened->number, &record)) {
		pass->wrapped_record |= opened->was_wrapped;
		pass->records_named_by_entry += opened->is_named_by_entry;
		if (pass->survey.doubled_records == doubled)
			prefixes_learn(&pass->prefixes, opened->line, &record);
	}
	return pass->survey.bytes < SURVEYED_BYTES ||
	       pass->prefixes.bare_records * 2 < pass->prefixes.records;
}

static struct part *add_part(struct parts *parts, struct member *member, const char *origin)
{
	struct part *part = *ARRAY_PUSH(parts->list) = must_calloc(1, sizeof(*part));

	part->member = member;
	part->origin = must_strdup(origin);
	part->title = *origin && strcmp(member->name, "-") != 0
			      ? must_format("%s (%s)", origin, member->name)
			      : must_strdup(*origin ? origin : member->name);
	return part;
}

struct origin {
	struct part *current;
	uint64_t process;
};

struct second_pass {
	struct parts *parts;
	struct member *member;
	const struct first_pass *first;
	bool prefixes_name_origins;
	struct dictionary origins; /* By name. */
	struct dictionary processes; /* Parts, by their origin and process. */
	const struct log_format *latest_format;
	struct part *latest; /* That got a record. */
	size_t first_part;
	struct error *err;
};

static struct part *new_track(struct second_pass *pass, const char *name)
{
	struct part *part = add_part(pass->parts, pass->member, name);

	part->track = spool_add_track(&pass->parts->spool);
	return part;
}

/* Lines that name no process belong to the last one of their origin that did. */
static struct part *part_for(struct second_pass *pass, const char *name, uint64_t process)
{
	struct origin *origin = dictionary_find(&pass->origins, name, strlen(name) + 1);

	if (!origin) {
		origin = dictionary_add(&pass->origins, name, strlen(name) + 1, sizeof(*origin));
		origin->current = new_track(pass, name);
	}
	if (!process || process == origin->process)
		return origin->current;

	const uint64_t key[] = { (uintptr_t)origin, process };
	struct part **part = dictionary_find(&pass->processes, key, sizeof(key));
	if (!part) {
		part = dictionary_add(&pass->processes, key, sizeof(key), sizeof(struct part *));
		*part = origin->process ? new_track(pass, name) : origin->current;
	}
	origin->process = process;
	return origin->current = *part;
}

static void count_broken_entry(struct member *member, const struct opened_line *opened)
{
	struct log_record record;

	if (!log_format_of_record(opened->line, NULL, &record) &&
	    !log_line_is_gc_like(opened->line))
		return;
	if (!member->broken_entries++)
		member->first_broken_line = opened->number;
}

/* For a line with neither a record nor a prefix: it is the rest of a wrapped one, or not needed. */
static bool goes_with_latest(const struct second_pass *pass, const char *origin)
{
	return pass->latest && (!*origin || (pass->first->prefixes.longest &&
					     text_starts_with(pass->latest->origin, origin)));
}

static bool sort_line(void *self, const struct opened_line *wrapped)
{
	struct second_pass *pass = self;

	if (is_left_out(pass->first, wrapped)) {
		count_broken_entry(pass->member, wrapped);
		return true;
	}

	struct opened_line opened = *wrapped;
	const char *prefix = prefixes_strip(&pass->first->prefixes, &opened.line);
	CLEANUP_FREE char *both =
		prefix && *prefix && pass->prefixes_name_origins
			? must_format("%s%s%s", opened.origin, *opened.origin ? " " : "", prefix)
			: NULL;
	struct log_record record;
	const struct log_format *format =
		log_format_of_record(opened.line, pass->latest_format, &record);
	struct part *part = pass->latest;

	if (format || prefix || !goes_with_latest(pass, opened.origin))
		part = part_for(pass, both ?: opened.origin, format ? record.process : 0);
	if (format) {
		pass->latest = part;
		pass->latest_format = format;
	}
	part->survey.follows = opened.follows;
	survey_add(&part->survey, opened.line, opened.number, format, &record);
	pass->err = spool_append(&pass->parts->spool, part->track, &opened);
	if (!pass->err && pass->parts->list.count - pass->first_part > MOST_ORIGINS)
		pass->err = error_new("it has the lines of more than %d processes; split it first",
				      MOST_ORIGINS);
	return !pass->err;
}

static struct error *each_opened_line(struct member *member,
				      bool (*take)(void *context, const struct opened_line *line),
				      void *context)
{
	CLEANUP(byte_stream_closep) struct byte_stream *stream = NULL;
	struct error *err = member_open(member, &stream);

	if (err)
		return err;
	err = envelopes_each_line(stream, take, context);
	member->cut |= byte_stream_was_cut(stream);
	return err;
}

static bool survey_line(void *self, struct line line, int64_t number)
{
	struct log_record record;

	survey_take(self, line, number, &record);
	return true;
}

static struct error *survey_backwards(const struct parts *parts, struct part *part)
{
	struct order_vote vote = { .format = part_format(part) };
	struct error *err = vote.format && vote.format->shows_order
				    ? part_each_line(parts, part, order_vote_take, &vote)
				    : NULL;

	part->regrouped_format = vote.in_order < 0 ? vote.format : NULL;
	part->survey = (struct survey){ 0 };
	return err ? err : part_each_line(parts, part, survey_line, &part->survey);
}

static size_t count_with_records(const struct parts *parts, size_t first)
{
	size_t count = 0;

	for (size_t i = first; i < parts->list.count; i++)
		count += parts->list.items[i]->survey.records != 0;
	return count;
}

static struct error *split(struct parts *parts, struct member *member,
			   const struct first_pass *first)
{
	/* A prefix may hold something that varies within a process, such as a thread's name. */
	bool one_process =
		(first->prefixes.alternate_in_sequence && survey_is_one_sequence(&first->survey)) ||
		(first->prefixes.bare_records && first->prefixes.steady_count == 1);
	struct second_pass pass = { parts, member, first, !one_process,
				    .first_part = parts->list.count };
	struct error *err = each_opened_line(member, sort_line, &pass);

	dictionary_deinit(&pass.origins);
	dictionary_deinit(&pass.processes);
	if (pass.err) {
		error_free(err);
		return pass.err;
	}
	if (parts->list.count == pass.first_part)
		add_part(parts, member, "");
	member->may_be_one_process = first->prefixes.alternate &&
				     survey_has_one_clock(&first->survey) &&
				     count_with_records(parts, pass.first_part) > 1;
	for (size_t i = pass.first_part; !err && i < parts->list.count; i++) {
		struct part *part = parts->list.items[i];

		part->newest_first =
			survey_is_newest_first(&part->survey) ||
			(survey_is_newest_first(&first->survey) && !part->survey.forwards);
		if (part->newest_first)
			err = survey_backwards(parts, part);
	}
	return err;
}

static struct error *add_text(struct parts *parts, struct member *member)
{
	CLEANUP(first_pass_deinit) struct first_pass pass = { 0 };
	struct error *err = each_opened_line(member, look_at_line, &pass);
	const struct survey *survey = &pass.survey;

	if (err)
		return err;
	if (prefixes_settle(&pass.prefixes) || pass.wrapped_record ||
	    (pass.wrapped_line && !survey->records && survey->banner) ||
	    survey->several_processes || survey_is_newest_first(survey))
		return split(parts, member, &pass);
	add_part(parts, member, "")->survey = *survey;
	return NULL;
}

struct error *parts_add(struct parts *parts, struct member *member)
{
	CLEANUP(byte_stream_closep) struct byte_stream *stream = NULL;
	struct error *err = member_open(member, &stream);
	char start[sizeof(RECORDING_MAGIC)];
	size_t size;

	if (err || (err = byte_stream_read(stream, start, sizeof(start), &size)))
		return err;
	if (size == sizeof(start) && !memcmp(start, RECORDING_MAGIC, size))
		return error_new("it is a database or a recording; take a recording out of its "
				 "archive to read it");
	if (log_format_of_magic(start, size)) {
		add_part(parts, member, "")->binary_format = log_format_of_magic(start, size);
		return NULL;
	}
	if (flight_recording_has_magic(start, size))
		err = flight_recording_print(&parts->members, member);
	return err ? err : add_text(parts, member);
}

void parts_deinit(struct parts *parts)
{
	ARRAY_FOR_EACH(part, parts->list) {
		free((*part)->origin);
		free((*part)->title);
		free(*part);
	}
	free(parts->list.items);
	spool_deinit(&parts->spool);
	members_deinit(&parts->members);
}

const struct log_format *part_format(const struct part *part)
{
	return part->binary_format ?: survey_format(&part->survey);
}

struct numbering {
	line_taker *take;
	void *context;
	int64_t number;
};

static bool number_line(void *self, struct line line)
{
	struct numbering *numbering = self;

	return numbering->take(numbering->context, line, ++numbering->number);
}

static struct error *each_regrouped_line(const struct parts *parts, const struct part *part,
					 line_taker *take, void *context)
{
	struct regrouping regrouping = { part->regrouped_format, take, .context = context };
	struct error *err =
		spool_each_line(&parts->spool, part->track, true, regrouping_take, &regrouping);

	regrouping_finish(&regrouping);
	return err;
}

struct error *part_each_line(const struct parts *parts, const struct part *part, line_taker *take,
			     void *context)
{
	CLEANUP(byte_stream_closep) struct byte_stream *stream = NULL;

	if (part->regrouped_format)
		return each_regrouped_line(parts, part, take, context);
	if (part->track)
		return spool_each_line(&parts->spool, part->track, part->newest_first, take,
				       context);

	struct error *err = member_open(part->member, &stream);
	if (err)
		return err;
	err = log_each_line(byte_stream_reader(stream), number_line,
			    &(struct numbering){ take, context, 0 });
	part->member->cut |= byte_stream_was_cut(stream);
	return err;
}
