/* How much memory another process has. Each figure is -1 if it could not be read. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

struct resident_memory {
	int64_t bytes, peak_bytes;
};

/* It reads two counters of the kernel, and does not touch the process. */
struct resident_memory process_resident_memory(pid_t pid);

/* Shared pages count in part. The kernel walks the page tables, at about 10 ms for each GB. */
int64_t process_proportional_bytes(pid_t pid);

/* What it has written and shares with no other process. It costs as much as the one above. */
int64_t process_unshared_bytes(pid_t pid);
