/*
 * A thread takes a place by setting its bit, and then fills it in. The block's address reaches
 * whoever frees it only after that. Removing clears the address first and the bit last.
 */
#include "ruby/allocations/live_blocks.h"

_Atomic uint8_t live_buckets[LIVE_BUCKETS];

static struct {
	const void *_Atomic block;
	_Atomic uint32_t id, age;
} places[WIRE_MOST_BLOCKS];

uint32_t live_blocks_add(const void *block, uint32_t age)
{
	size_t bucket = live_bucket_of(block);

	/* It is still here if a library that we do not watch freed it. */
	live_blocks_remove(block);
	for (size_t way = 0; way < LIVE_BLOCKS_A_BUCKET; way++) {
		size_t place = bucket * LIVE_BLOCKS_A_BUCKET + way;

		if (atomic_fetch_or(&live_buckets[bucket], (uint8_t)(1 << way)) >> way & 1)
			continue;
		places[place].id = wire_next_block_id(places[place].id, (uint32_t)place);
		places[place].age = age;
		places[place].block = block;
		return places[place].id;
	}
	return 0;
}

void live_blocks_remove(const void *block)
{
	size_t bucket = live_bucket_of(block);

	for (unsigned used = live_buckets[bucket]; block && used; used &= used - 1) {
		size_t way = (size_t)__builtin_ctz(used);

		if (places[bucket * LIVE_BLOCKS_A_BUCKET + way].block != block)
			continue;
		places[bucket * LIVE_BLOCKS_A_BUCKET + way].block = NULL;
		live_buckets[bucket] &= (uint8_t) ~(1 << way);
	}
}

void live_blocks_clear(void)
{
	for (size_t bucket = 0; bucket < LIVE_BUCKETS; bucket++) {
		for (unsigned used = live_buckets[bucket]; used; used &= used - 1)
			places[bucket * LIVE_BLOCKS_A_BUCKET + (size_t)__builtin_ctz(used)].block =
				NULL;
		live_buckets[bucket] = 0;
	}
}

size_t live_blocks_list(uint32_t before_age, uint32_t *ids)
{
	size_t count = 0;

	for (size_t bucket = 0; bucket < LIVE_BUCKETS; bucket++) {
		for (unsigned used = live_buckets[bucket]; used; used &= used - 1) {
			size_t place = bucket * LIVE_BLOCKS_A_BUCKET + (size_t)__builtin_ctz(used);

			if (places[place].block && places[place].age < before_age)
				ids[count++] = places[place].id;
		}
	}
	return count;
}
