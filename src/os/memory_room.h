/* How much more memory a process can take, and what happens when there is none. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

/* The least that the machine and the process's cgroups have left, in bytes; -1 if unknown. */
int64_t memory_room(pid_t pid);

/* Makes it the first process that the kernel ends when memory runs out, if we may. */
void memory_sacrifice_first(pid_t pid);
