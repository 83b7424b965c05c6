/* The forked copy of the program: how it is cut off from the world, and how it ends. */
#pragma once

#include <stddef.h>

#include "wire/ruby_heap.h"

/* Takes the snapshot and exits. It sets the futex once it has left the program's descriptors. */
_Noreturn void child_run(const struct heap_request *request, uint32_t *closed);

/* Tells the recorder why, and exits. Async-signal-safe. */
_Noreturn void child_end(enum heap_news_type type, int64_t value);

void child_send(const void *bytes, size_t size);

/* Zeroed memory that costs nothing until it is used. `old` is NULL, or is grown and may move. */
void *child_allocate(void *old, size_t old_size, size_t size);
