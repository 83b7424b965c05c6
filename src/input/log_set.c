#include "input/log_set.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "input/chain.h"
#include "input/rotation.h"

struct left_out {
	char *name;
	struct error *reason;
	bool is_named; /* On the command line. */
	bool may_be_log; /* Then the figures may lack something. */
};

struct log_set {
	struct parts parts;
	struct repeats repeats;
	ARRAY(struct left_out) left_out;
	int64_t runs;
};

struct log_set *log_set_create(void)
{
	return must_calloc(1, sizeof(struct log_set));
}

void log_set_destroy(struct log_set *set)
{
	ARRAY_FOR_EACH(file, set->left_out) {
		free(file->name);
		error_free(file->reason);
	}
	free(set->left_out.items);
	repeats_deinit(&set->repeats);
	parts_deinit(&set->parts);
	free(set);
}

static struct left_out *leave_out(struct log_set *set, const char *name, struct error *reason,
				  bool may_be_log)
{
	struct left_out *file = ARRAY_PUSH(set->left_out);

	*file = (struct left_out){ must_strdup(name), reason, false, may_be_log };
	return file;
}

void log_set_leave_out(struct log_set *set, const char *name, struct error *reason)
{
	leave_out(set, name, reason, reason);
}

static struct error *why_unread(const struct part *part)
{
	const struct survey *survey = &part->survey;

	if (survey->foreign)
		return error_new("it is %s", survey->foreign);
	if (survey->gc_like_line)
		return error_new("line %" PRId64 " looks like GC output, but of no format that "
				 "pausewatch reads",
				 survey->gc_like_line);
	if (part->member->cut)
		return error_new("it is cut off in the middle of its compressed data");
	return NULL;
}

/* Returns whether any of its parts can be read. */
static bool add_member(struct log_set *set, struct member *member)
{
	size_t first = set->parts.list.count, noted = set->left_out.count;
	bool is_empty = !member->path && !member->extent.size, any = false;
	struct error *err = member->problem ? error_new("%s", member->problem)
			    : is_empty      ? NULL
					    : parts_add(&set->parts, member);

	for (size_t i = first; i < set->parts.list.count; i++) {
		struct part *part = set->parts.list.items[i];

		if (err)
			part->survey = (struct survey){ 0 };
		any |= part_format(part) != NULL;

		struct error *reason = part_format(part) || err ? NULL : why_unread(part);
		if (reason)
			leave_out(set, part->title, reason, true);
	}
	if (err)
		leave_out(set, member->name, err, true);
	else if (!any && !is_empty && noted == set->left_out.count)
		leave_out(set, member->name, log_unknown_format(), false);
	return any;
}

struct error *log_set_add(struct log_set *set, struct log_file file)
{
	struct members *members = &set->parts.members;
	size_t first = members->list.count, noted = set->left_out.count;
	struct error *err = members_add(members, file.fd, file.name, file.opens_by_name);
	bool any = false;

	if (err && !file.found_in_folder)
		return err;
	if (err) {
		leave_out(set, file.name, err, true);
		return NULL;
	}
	for (size_t i = first; i < members->list.count; i++)
		any |= add_member(set, members->list.items[i]);
	if (!any && noted == set->left_out.count)
		leave_out(set, file.name, NULL, false);
	for (size_t i = noted; i < set->left_out.count; i++)
		set->left_out.items[i].is_named = !any && !file.found_in_folder;
	return NULL;
}

size_t log_set_size(const struct log_set *set)
{
	return set->parts.list.count;
}

static bool has_records(const struct part *part)
{
	return part->binary_format || part->survey.records;
}

static bool is_in_rotated_set(const struct log_set *set, const char *name)
{
	ARRAY_FOR_EACH(part, set->parts.list)
		if (has_records(*part) && rotation_names_match((*part)->member->name, name))
			return true;
	return false;
}

/* A header or a heap summary makes a run only where it is all that there is. */
static void leave_out_banners(struct log_set *set)
{
	bool any_records = false;

	ARRAY_FOR_EACH(part, set->parts.list)
		any_records |= has_records(*part);
	ARRAY_FOR_EACH(item, set->parts.list) {
		struct part *part = *item;

		if (!any_records || has_records(part) || !part_format(part) ||
		    part_format(part)->stands_alone)
			continue;
		leave_out(set, part->title, why_unread(part), part->survey.gc_like_line);
		part->survey.banner = NULL;
	}
}

struct error *log_set_check(struct log_set *set, bool has_other_input)
{
	const struct left_out *worst = NULL;
	bool any = has_other_input;

	leave_out_banners(set);
	ARRAY_FOR_EACH(part, set->parts.list)
		any |= part_format(*part) != NULL;
	ARRAY_FOR_EACH(file, set->left_out) {
		bool fails = !any || (file->is_named && file->reason &&
				      (file->may_be_log || !is_in_rotated_set(set, file->name)));

		if (fails && (!worst || file->may_be_log > worst->may_be_log ||
			      (file->reason && !worst->reason)))
			worst = file;
	}
	if (!worst)
		return NULL;
	if (!worst->reason)
		return error_new("%s is empty", worst->name);
	return error_coded(worst->may_be_log ? 0 : ENOMSG,
			   error_new("cannot read %s: %s", worst->name, worst->reason->message));
}

struct error *log_set_read(struct log_set *set, size_t size, struct sink sink)
{
	struct error *err = NULL;
	int64_t run_count = 0;

	for (size_t i = 0; i < size; i++) {
		struct part *part = set->parts.list.items[i];

		while (!err && !part->done && part_format(part))
			err = chain_read(&set->parts, part, &set->repeats, sink, &run_count);
	}
	set->runs += run_count;
	for (size_t i = 0; !err && !set->runs && size == set->parts.list.count && i < size; i++) {
		const struct part *part = set->parts.list.items[i];

		if (part_format(part))
			err = error_new("cannot read %s: it looks like a %s, but has no complete "
					"line in that format",
					part->member->name, part_format(part)->name);
	}
	return err;
}

static void warn_of_member(const struct member *member, struct sink sink)
{
	if (member->cut)
		sink_warn(sink, 0, "file_cut_off",
			  "%s is cut off in the middle of its compressed data.", member->name);
	if (member->broken_entries)
		sink_warn(sink, 0, "entries_broken",
			  "%s has GC output in %" PRId64
			  " %s that could not be parsed, the first at "
			  "line %" PRId64
			  ". That output is left out, because its process is unknown.",
			  member->name, member->broken_entries,
			  member->broken_entries == 1 ? "entry" : "entries",
			  member->first_broken_line);
	if (member->may_be_one_process)
		sink_warn(
			sink, 0, "prefixes_unclear",
			"%s is ambiguous: its lines have several prefixes, so it counts as several "
			"processes, but its uptime rises as if one process wrote them all. If one "
			"did, GC's share is too low; remove the prefixes first.",
			member->name);
}

void log_set_finish(struct log_set *set, struct sink sink)
{
	const char *example = NULL;
	int64_t others = -1;

	ARRAY_FOR_EACH(member, set->parts.members.list)
		warn_of_member(*member, sink);
	ARRAY_FOR_EACH(file, set->left_out) {
		if (file->may_be_log)
			sink_warn(sink, 0, "file_not_read", "%s is left out: %s.", file->name,
				  file->reason->message);
		else if (++others == 0)
			example = file->name;
	}
	if (others > 0)
		sink_note(sink, 0, "files_without_gc",
			  "%s and %" PRId64 " more hold no GC records, and are left out.", example,
			  others);
	else if (example)
		sink_note(sink, 0, "files_without_gc", "%s holds no GC records, and is left out.",
			  example);
	ARRAY_FOR_EACH(part, set->parts.list)
		(*part)->done = false;
}
