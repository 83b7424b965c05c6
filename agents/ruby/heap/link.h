/* Connections to the recorder that asked for a snapshot. */
#pragma once

#include "wire/ruby_heap.h"

/* A socket that does not block, or -1. */
int link_connect(const struct heap_request *request);

/* Async-signal-safe. */
void link_tell(int socket_fd, enum heap_news_type type, int64_t value);
