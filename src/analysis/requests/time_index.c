#include "analysis/requests/time_index.h"

#include <stdlib.h>

#include "wire/hash.h"

#define ENTRY_VALUES (sizeof(struct time_entry) / sizeof(int64_t))

void time_index_add(struct time_store *store, struct time_index *index, struct time_entry entry)
{
	int64_t start_ns = measure_max(entry.start_ns, index->end_ns);

	index->end_ns = measure_max(entry.end_ns, start_ns);
	spill_append(&store->file, &index->entries, start_ns);
	spill_append(&store->file, &index->entries, index->end_ns);
	spill_append(&store->file, &index->entries, entry.values[0]);
	spill_append(&store->file, &index->entries, entry.values[1]);
	*ARRAY_AT(index->chunk_ends_ns, index->count / TIME_CHUNK_ENTRIES) = index->end_ns;
	index->count++;
}

struct time_entry time_index_at(struct time_store *store, const struct time_index *index,
				size_t position)
{
	size_t number = position / TIME_CHUNK_ENTRIES, first = number * TIME_CHUNK_ENTRIES;
	struct time_chunk *chunk = &store->cache[(hash_word(HASH_SEED, (uintptr_t)index) + number) %
						 TIME_CACHED_CHUNKS];

	if (chunk->index != index || chunk->number != number) {
		size_t left = index->count - first;
		size_t count = left < TIME_CHUNK_ENTRIES ? left : TIME_CHUNK_ENTRIES;

		chunk->index = index;
		chunk->number = number;
		if (!spill_read(&store->file, &index->entries, first * ENTRY_VALUES,
				count * ENTRY_VALUES, (int64_t *)chunk->entries)) {
			memset(chunk->entries, 0, sizeof(chunk->entries));
			store->unreadable = true;
		}
	}
	return chunk->entries[position - first];
}

size_t time_index_find(struct time_store *store, const struct time_index *index, int64_t time_ns)
{
	size_t low = 0, high = index->chunk_ends_ns.count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (index->chunk_ends_ns.items[middle] < time_ns)
			low = middle + 1;
		else
			high = middle;
	}
	low *= TIME_CHUNK_ENTRIES;
	high = low + TIME_CHUNK_ENTRIES < index->count ? low + TIME_CHUNK_ENTRIES : index->count;
	while (low < high) {
		size_t middle = (low + high) / 2;

		if (time_index_at(store, index, middle).end_ns < time_ns)
			low = middle + 1;
		else
			high = middle;
	}
	return high;
}

void time_index_deinit(struct time_index *index)
{
	spill_list_deinit(&index->entries);
	free(index->chunk_ends_ns.items);
}
