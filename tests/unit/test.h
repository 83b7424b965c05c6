#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

/* It needs the headers above. */
#include <cmocka.h>

#include "wire/hash.h"

/* Seeded, so that a failure comes back. */
static inline int64_t random_below(uint64_t *state, int64_t limit)
{
	return (int64_t)(hash_word(hash_word(HASH_SEED, ++*state), 1) % (uint64_t)limit);
}
