#include "input/members.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/text.h"
#include "input/unpacker.h"

#define DEEPEST_NESTING 8

static struct member *add_member(struct members *members, const char *name)
{
	struct member *member = *ARRAY_PUSH(members->list) = must_calloc(1, sizeof(*member));

	member->name = must_strdup(name);
	return member;
}

static struct error *scratch_failure(void)
{
	return error_from_errno("cannot unpack it to %s", file_scratch_directory());
}

static struct error *copy_out(struct unpacker *unpacker, struct scratch_file *to)
{
	char block[65536];
	struct error *err;
	size_t got;

	if (!scratch_file_ensure_open(to))
		return scratch_failure();
	while (!(err = unpacker_read(unpacker, block, sizeof(block), &got)) && got)
		if (!scratch_file_append(to, block, got))
			return scratch_failure();
	return err;
}

static struct error *store(struct members *members, struct member *member, struct unpacker *from)
{
	int64_t offset = members->store.size;
	struct error *err = copy_out(from, &members->store);

	member->path = NULL;
	member->extent = (struct extent){ members->store.fd, offset, members->store.size - offset };
	return err;
}

struct error *members_replace(struct members *members, struct member *member, int fd)
{
	CLEANUP(unpacker_closep) struct unpacker *unpacker = NULL;
	int64_t allowance = unpacker_allowance(fd);
	struct error *err = unpacker_open(fd, &allowance, &unpacker);

	return err ? err : store(members, member, unpacker);
}

struct walk {
	struct members *members;
	int64_t allowance;
	int depth;
};

static struct error *add_archive(struct walk *walk, struct unpacker *archive, const char *name);

/* The entry may itself be packed, and libarchive must be able to seek in a zip. */
// NOLINTNEXTLINE(misc-no-recursion): DEEPEST_NESTING bounds it.
static struct error *add_entry(struct walk *walk, struct unpacker *archive, const char *name)
{
	CLEANUP(scratch_file_deinit) struct scratch_file copy = { 0 };
	CLEANUP(unpacker_closep) struct unpacker *inner = NULL;
	struct error *err = copy_out(archive, &copy);

	if (err || (err = unpacker_open(copy.fd, &walk->allowance, &inner)))
		return err;
	if (unpacker_is_archive(inner))
		return add_archive(walk, inner, name);

	struct member *member = add_member(walk->members, name);
	err = store(walk->members, member, inner);
	member->cut = unpacker_was_cut(inner);
	if (err)
		member->extent.size = 0;
	return err;
}

// NOLINTNEXTLINE(misc-no-recursion): DEEPEST_NESTING bounds it.
static struct error *add_archive(struct walk *walk, struct unpacker *archive, const char *name)
{
	const char *entry;
	struct error *err;

	if (walk->depth == DEEPEST_NESTING)
		return error_coded(EFBIG, error_new("it has archives within archives, more than %d "
						    "deep; unpack it first",
						    DEEPEST_NESTING));
	walk->depth++;
	while (!(err = unpacker_next(archive, &entry)) && entry) {
		CLEANUP_FREE char *label =
			must_format("%s/%s", name, entry + (text_starts_with(entry, "./") ? 2 : 0));

		/* macOS adds a file of attributes for each real one. */
		bool is_attributes = strstr(label + strlen(name), "/._");
		size_t first = walk->members->list.count;

		/* An error with a code is about the limits or the machine, and not this entry. */
		if ((err = add_entry(walk, archive, label)) && err->code)
			break;
		if (err)
			add_member(walk->members, label)->problem = must_strdup(err->message);
		error_free(err);
		for (size_t i = first; is_attributes && i < walk->members->list.count; i++)
			walk->members->list.items[i]->extent.size = 0;
	}
	walk->depth--;
	if (!err && unpacker_was_cut(archive))
		add_member(walk->members, name)->cut = true;
	return err;
}

struct error *members_add(struct members *members, int fd, const char *name, bool opens_by_name)
{
	CLEANUP(unpacker_closep) struct unpacker *unpacker = NULL;
	struct walk walk = { members, unpacker_allowance(fd), 0 };
	struct error *err = unpacker_open(fd, &walk.allowance, &unpacker);

	if (err)
		return err;
	if (!unpacker_is_archive(unpacker)) {
		struct member *member = add_member(members, name);

		member->path = opens_by_name ? member->name : NULL;
		member->extent = (struct extent){ fd, 0, WHOLE_FILE };
		return NULL;
	}
	return add_archive(&walk, unpacker, name);
}

void members_deinit(struct members *members)
{
	ARRAY_FOR_EACH(member, members->list) {
		free((*member)->name);
		free((*member)->problem);
		free(*member);
	}
	free(members->list.items);
	scratch_file_deinit(&members->store);
}

struct error *member_open(const struct member *member, struct byte_stream **ret)
{
	if (!member->path)
		return byte_stream_open_extent(member->extent, ret);

	CLEANUP_CLOSE int fd = open(member->path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	return fd < 0 ? error_from_errno("cannot open it again") : byte_stream_open(fd, ret);
}
