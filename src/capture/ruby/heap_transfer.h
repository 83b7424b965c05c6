/* The recorder's side of wire/ruby_heap.h: receives records, and limits the child's memory. */
#pragma once

#include "capture/snapshot.h"

/* A connection from the process or a child of it, or -1 if none is waiting. Sets *peer. */
int heap_transfer_accept(int listener, pid_t pid, pid_t *peer);

/*
 * Writes the records and the end of the file. The error's code is EAGAIN if another try may work.
 * `program` is the first connection. The child dies when this returns.
 */
[[nodiscard]] struct error *heap_transfer(int listener, int program, const struct remote *remote,
					  const struct snapshot_limits *limits,
					  struct snapshot_file *file);
