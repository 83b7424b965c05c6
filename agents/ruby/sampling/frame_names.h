/* Tells the recorder the name and file of each frame, once. Call these at a safe point. */
#pragma once

#include <stdbool.h>

#include "ruby/ruby_api.h"

/* Forgets every frame, as a new recorder needs. */
void frame_names_reset(void);

/* Call it before each stack: it makes room, so that no key changes within one. */
void frame_names_prepare(void);

/* True only of a frame that was named or used since the last collection, and so is still alive. */
bool frame_names_know(VALUE frame);

/* The frame must be alive and pinned. Returns false if the recorder could not be told. */
bool frame_names_key(VALUE frame, uint32_t *key);

/* The class must be alive and pinned; nil stands for Ruby's internal objects. */
void frame_names_class(VALUE klass, char *name, size_t size);

/* Hook-safe. Call it whenever Ruby marks: any frame may then die or move. */
void frame_names_on_mark(void);
