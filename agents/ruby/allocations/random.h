/* Random numbers for the places of samples. Hook-safe. */
#pragma once

#include "wire/hash.h"

/* From 0 to limit - 1. The state may start with any value. */
static inline int64_t random_below(uint64_t *state, int64_t limit)
{
	return (int64_t)(hash_word(hash_word(HASH_SEED, ++*state), 0) % (uint64_t)limit);
}
