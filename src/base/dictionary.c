#include "base/dictionary.h"

#include <stdlib.h>

#define uthash_malloc(size) must_calloc(1, size)
#include <uthash.h>

/* One allocation holds the entry, then the value, then the key. */
struct dictionary_entry {
	UT_hash_handle hh;
	max_align_t value[];
};

void *dictionary_find(const struct dictionary *dictionary, const void *key, size_t key_size)
{
	struct dictionary_entry *entry;

	HASH_FIND(hh, dictionary->entries, key, (unsigned)key_size, entry);
	return entry ? entry->value : NULL;
}

void *dictionary_add(struct dictionary *dictionary, const void *key, size_t key_size,
		     size_t value_size)
{
	struct dictionary_entry *entry = must_calloc(1, sizeof(*entry) + value_size + key_size);
	const void *kept_key = memcpy((char *)entry->value + value_size, key, key_size);

	HASH_ADD_KEYPTR(hh, dictionary->entries, kept_key, (unsigned)key_size, entry);
	*ARRAY_PUSH(dictionary->values) = entry->value;
	return entry->value;
}

void dictionary_deinit(struct dictionary *dictionary)
{
	HASH_CLEAR(hh, dictionary->entries);
	ARRAY_FOR_EACH(value, dictionary->values)
		free((char *)*value - offsetof(struct dictionary_entry, value));
	free(dictionary->values.items);
}
