/*
 * Stretches of time, in order, that can be looked up by time although they are in a scratch file.
 * Memory holds the last few, and 8 bytes for each chunk of the others.
 */
#pragma once

#include "base/spill.h"
#include "model/sink.h"

#define TIME_CHUNK_ENTRIES 128
#define TIME_CACHED_CHUNKS 64

struct time_entry {
	int64_t start_ns, end_ns;
	int64_t values[2]; /* The owner's. */
};

/* Starts zeroed. */
struct time_index {
	struct spill_list entries;
	ARRAY(int64_t) chunk_ends_ns;
	size_t count;
	int64_t end_ns;
};

/* What all indexes share. Starts zeroed. */
struct time_store {
	struct spill_file file;
	bool unreadable; /* Some entries could not be read back. */
	struct time_chunk {
		const struct time_index *index;
		size_t number;
		struct time_entry entries[TIME_CHUNK_ENTRIES];
	} cache[TIME_CACHED_CHUNKS];
};

/* The part of the entry that lies before the end of the previous one is cut off. */
void time_index_add(struct time_store *store, struct time_index *index, struct time_entry entry);

/* The following are for an index that is complete and no longer moves. */

/* The position of the first entry that ends at that time or later; `count` if there is none. */
size_t time_index_find(struct time_store *store, const struct time_index *index, int64_t time_ns);
struct time_entry time_index_at(struct time_store *store, const struct time_index *index,
				size_t position);

void time_index_deinit(struct time_index *index);
