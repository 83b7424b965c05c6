#include "wire/ring_reader.h"

#include <string.h>

#include "wire/hash.h"

static uint64_t take_word(struct ring *ring, uint64_t position)
{
	_Atomic uint64_t *slot = &ring->words[position % RING_WORDS];
	uint64_t word = atomic_load_explicit(slot, memory_order_relaxed);

	atomic_store_explicit(slot, 0, memory_order_relaxed);
	return word;
}

/* Returns the checksum that the record should carry. */
static uint32_t take_record(struct ring_reader *reader, uint32_t label, struct ring_record *record)
{
	uint64_t length = label & RING_LENGTH_MASK;
	uint64_t checksum = hash_word(HASH_SEED, label);

	take_word(reader->ring, reader->tail);
	for (uint64_t i = 1; i < length; i++) {
		record->payload[i - 1] = take_word(reader->ring, reader->tail + i);
		checksum = hash_word(checksum, record->payload[i - 1]);
	}
	record->size = (length - 1) * sizeof(uint64_t);
	reader->tail += length;
	atomic_store_explicit(&reader->ring->tail, reader->tail, memory_order_release);
	return (uint32_t)checksum;
}

enum ring_status ring_read(struct ring_reader *reader, bool writers_gone,
			   struct ring_record *record)
{
	struct ring *ring = reader->ring;

	for (;;) {
		uint64_t first = atomic_load_explicit(&ring->words[reader->tail % RING_WORDS],
						      memory_order_acquire);
		uint64_t waiting = atomic_load(&ring->head) - reader->tail;
		uint64_t length = first & RING_LENGTH_MASK;

		if (waiting > RING_WORDS || length > waiting || length > RING_RECORD_WORDS ||
		    (first && !length))
			return RING_DAMAGED;
		record->type = (uint16_t)(first >> RING_TYPE_SHIFT);
		if (!record->type && (!writers_gone || !waiting))
			return RING_EMPTY;
		if (!length) {
			/* With no length, the records behind this one cannot be found. */
			return waiting > RING_RECORD_WORDS ? RING_DAMAGED : RING_EMPTY;
		}

		uint32_t checksum = take_record(reader, (uint32_t)first, record);
		if (record->type)
			return checksum == first >> RING_CHECKSUM_SHIFT ? RING_RECORD
									: RING_DAMAGED;
		/* Only a killed thread leaves an unfinished record, so very many mean damage. */
		if (++reader->dropped > RING_WORDS)
			return RING_DAMAGED;
	}
}

bool ring_read_board(const struct ring_reader *reader, void *value, size_t size)
{
	size_t count = size / sizeof(uint64_t);
	uint64_t posted = atomic_load_explicit(&reader->ring->board[count], memory_order_acquire);
	uint64_t checksum = HASH_SEED;

	for (size_t i = 0; i < count; i++) {
		uint64_t word = atomic_load_explicit(&reader->ring->board[i], memory_order_relaxed);

		checksum = hash_word(checksum, word);
		memcpy((char *)value + i * sizeof(word), &word, sizeof(word));
	}
	return checksum == posted;
}

bool ring_count_dropped(const struct ring_reader *reader, uint64_t *dropped)
{
	uint64_t count = atomic_load(&reader->ring->dropped);

	if (count != atomic_load(&reader->ring->dropped_copy) || count >> 48)
		return false;
	*dropped = count + reader->dropped;
	return true;
}
