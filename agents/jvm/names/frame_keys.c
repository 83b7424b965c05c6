#include "jvm/names/frame_keys.h"

#include <string.h>

#include "wire/hash.h"

/* A frame's key is its place in this table. */
static uint64_t hashes[WIRE_MOST_FRAME_KEYS];
static size_t count;

uint64_t frame_hash(const char *name, const char *file)
{
	return hash_bytes(hash_bytes(HASH_SEED, name, strlen(name)), file, strlen(file));
}

bool frame_key(enum frame_type type, const char *name, const char *file, uint64_t hash,
	       uint32_t *key)
{
	hash = hash_word(hash, type) ?: 1;
	for (*key = hash % WIRE_MOST_FRAME_KEYS; hashes[*key];
	     *key = (*key + 1) % WIRE_MOST_FRAME_KEYS)
		if (hashes[*key] == hash)
			return true;
	if (!profile_send_frame(*key, type, name, file))
		return false;
	hashes[*key] = hash;
	count++;
	return true;
}

void frame_keys_make_room(void)
{
	if (count > WIRE_MOST_FRAME_KEYS * 3 / 4)
		frame_keys_forget();
}

void frame_keys_forget(void)
{
	memset(hashes, 0, sizeof(hashes));
	count = 0;
}
