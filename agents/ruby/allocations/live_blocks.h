/*
 * The sampled blocks of malloc that have not been freed. Any thread may add and remove at any
 * time, without a lock. All but live_blocks_clear are hook-safe.
 */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#include "wire/records.h"

#define LIVE_BLOCKS_A_BUCKET 8
#define LIVE_BUCKETS (WIRE_MOST_BLOCKS / LIVE_BLOCKS_A_BUCKET)

/* A bit for each place in use. It is small, since every call of free reads it. */
extern __attribute__((visibility("hidden"))) _Atomic uint8_t live_buckets[LIVE_BUCKETS];

static inline size_t live_bucket_of(const void *block)
{
	return ((uint32_t)((uintptr_t)block >> 4) * UINT32_C(0x9e3779b1)) /
	       (UINT32_MAX / LIVE_BUCKETS + 1);
}

static inline bool live_blocks_may_hold(const void *block)
{
	return atomic_load_explicit(&live_buckets[live_bucket_of(block)], memory_order_relaxed);
}

/* Returns the block's id, or 0 if there is no room. `age` is any number that never falls. */
uint32_t live_blocks_add(const void *block, uint32_t age);
/* Call it before the block is freed. It need not have been added. */
void live_blocks_remove(const void *block);
void live_blocks_clear(void);

/* Gives the ids of those that were added before that age. There is room for WIRE_MOST_BLOCKS. */
size_t live_blocks_list(uint32_t before_age, uint32_t *ids);
