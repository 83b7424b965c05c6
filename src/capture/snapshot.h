/* Takes a snapshot of a running program's heap, and writes it as docs/heap.md describes. */
#pragma once

#include "os/ptrace/remote.h"

struct snapshot_limits {
	int64_t timeout_ns;
	int64_t memory_bytes; /* For the copy of the program. 0 means half of what is left. */
};

/*
 * Appends one snapshot to a regular file. A failure leaves the file as it was. The remote must have
 * been through remote_init.
 */
[[nodiscard]] struct error *snapshot_take(struct remote *remote, struct snapshot_limits limits,
					  int fd);

/* The rest is for a runtime's take_snapshot. */

struct snapshot_file {
	int fd;
	off_t start;
	uint64_t checksum;
};

/* Discards what an earlier try has written. */
[[nodiscard]] struct error *snapshot_file_begin(struct snapshot_file *file, pid_t pid,
						const char *description);
[[nodiscard]] struct error *snapshot_file_add(struct snapshot_file *file, const void *records,
					      size_t size);
[[nodiscard]] struct error *snapshot_file_end(struct snapshot_file *file, int64_t stopped_ns);
