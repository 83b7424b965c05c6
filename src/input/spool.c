#include "input/spool.h"

#include <stdlib.h>

#include "base/file.h"

#define MOST_BYTES_IN_MEMORY ((size_t)8 << 20)

/* A line is stored as this, its text with a NUL, and this again, to be found from either side. */
struct label {
	int64_t number;
	uint32_t length;
	uint16_t unterminated, follows;
};

struct block {
	int64_t offset;
	size_t size;
};

struct track {
	ARRAY(struct block) blocks;
	char *recent;
	size_t size, capacity;
};

struct track *spool_add_track(struct spool *spool)
{
	return *ARRAY_PUSH(spool->tracks) = must_calloc(1, sizeof(struct track));
}

static bool write_out(struct spool *spool)
{
	ARRAY_FOR_EACH(item, spool->tracks) {
		struct track *track = *item;
		struct block block = { spool->file.size, track->size };

		if (!track->size)
			continue;
		if (!scratch_file_append(&spool->file, track->recent, track->size))
			return false;
		*ARRAY_PUSH(track->blocks) = block;
		free(TAKE(track->recent));
		track->size = track->capacity = 0;
	}
	spool->bytes_in_memory = 0;
	return true;
}

static size_t stored_size(struct label label)
{
	return 2 * sizeof(label) + label.length + 1;
}

struct error *spool_append(struct spool *spool, struct track *track, const struct opened_line *line)
{
	struct label label = { line->number, (uint32_t)line->line.length, line->line.unterminated,
			       line->follows };
	size_t size = stored_size(label);

	if (spool->bytes_in_memory > MOST_BYTES_IN_MEMORY && !line->follows && !write_out(spool))
		return error_from_errno("cannot sort its lines in %s", file_scratch_directory());
	if (track->size + size > track->capacity) {
		track->capacity = 2 * track->capacity + size;
		track->recent = must(realloc(track->recent, track->capacity));
	}

	char *at = mempcpy(track->recent + track->size, &label, sizeof(label));
	memcpy(mempcpy(at, line->line.text, label.length + 1), &label, sizeof(label));
	track->size += size;
	spool->bytes_in_memory += size;
	return NULL;
}

static bool give_forwards(const char *at, const char *end, line_taker *take, void *context)
{
	for (struct label label; at < end; at += stored_size(label)) {
		memcpy(&label, at, sizeof(label));

		struct line line = { at + sizeof(label), label.length, label.unterminated, 0 };
		if (!take(context, line, label.number))
			return false;
	}
	return true;
}

static bool give_backwards(const char *start, const char *end, line_taker *take, void *context)
{
	for (const char *at = end; at > start;) {
		struct label label;

		memcpy(&label, at - sizeof(label), sizeof(label));
		at -= stored_size(label);
		if (label.follows && at > start)
			continue;
		if (!give_forwards(at, end, take, context))
			return false;
		end = at;
	}
	return true;
}

struct error *spool_each_line(const struct spool *spool, const struct track *track, bool backwards,
			      line_taker *take, void *context)
{
	size_t count = track->blocks.count;

	for (size_t i = 0; i <= count; i++) {
		size_t index = backwards ? count - i : i;
		size_t size = index == count ? track->size : track->blocks.items[index].size;
		CLEANUP_FREE char *loaded = index == count ? NULL : must(malloc(size));
		const char *bytes = loaded ?: track->recent;

		if (loaded && !scratch_file_read(&spool->file, track->blocks.items[index].offset,
						 loaded, size))
			return error_from_errno("cannot read back from %s",
						file_scratch_directory());
		if (size && !(backwards ? give_backwards : give_forwards)(bytes, bytes + size, take,
									  context))
			break;
	}
	return NULL;
}

void spool_deinit(struct spool *spool)
{
	ARRAY_FOR_EACH(track, spool->tracks) {
		free((*track)->blocks.items);
		free((*track)->recent);
		free(*track);
	}
	free(spool->tracks.items);
	scratch_file_deinit(&spool->file);
}
