/* Tells the recorder the name and file of each frame, once. Call these at a safe point. */
#pragma once

#include <stdbool.h>

#include "ruby/ruby_api.h"

/* Forgets every frame, as a new recorder needs. */
void frame_names_reset(void);

/* Call it before each stack: it makes room, so that no key changes within one. */
void frame_names_prepare(void);

bool frame_names_know(VALUE frame);

/* The frame must be alive and pinned. Returns false if the recorder could not be told. */
bool frame_names_key(VALUE frame, uint32_t *key);
