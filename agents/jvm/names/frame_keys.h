/* Sends each frame to the recorder once, and remembers its key. */
#pragma once

#include "common/profile.h"

uint64_t frame_hash(const char *name, const char *file);
/* `hash` is the frame_hash of the two. Returns false if the recorder could not be told. */
bool frame_key(enum frame_type type, const char *name, const char *file, uint64_t hash,
	       uint32_t *key);

/* Call it before each sample, so that no key changes its meaning within one. */
void frame_keys_make_room(void);
void frame_keys_forget(void);
