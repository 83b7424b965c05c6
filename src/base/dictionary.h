/* Values found by a key of any bytes. A zeroed dictionary is empty. */
#pragma once

#include "base/memory.h"

struct dictionary {
	struct dictionary_entry *entries;
	ARRAY(void *) values; /* In order of arrival. They never move. */
};

/* NULL if it is not there. */
void *dictionary_find(const struct dictionary *dictionary, const void *key, size_t key_size);

/* Returns a zeroed value for a key that is not there yet. The key is copied. */
void *dictionary_add(struct dictionary *dictionary, const void *key, size_t key_size,
		     size_t value_size);

/* Frees the values, but not what they point to. */
void dictionary_deinit(struct dictionary *dictionary);
