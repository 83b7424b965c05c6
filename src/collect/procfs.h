/* Facts about other processes. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#include "base/memory.h"

struct pid_list {
	pid_t *items;
	size_t count, capacity;
};

bool pid_list_has(const struct pid_list *list, pid_t pid);
void pid_list_deinit(struct pid_list *list);

/* Each appends to the list. */
void procfs_threads(pid_t pid, struct pid_list *threads);
void procfs_children(pid_t pid, struct pid_list *children);

/* A number from /proc/PID/status, such as "VmRSS" or "TracerPid"; -1 if it is not there. */
long procfs_status(pid_t pid, const char *name);

/* Arguments separated by NULs, as one line. The caller frees it. */
char *procfs_join_title(const char *arguments, size_t size);

/* The title that ps would show; NULL if the process is gone or going. The caller frees it. */
char *procfs_title(pid_t pid);

/* A descriptor that names this very process and is readable once it has ended, or -1. */
int procfs_open_pidfd(pid_t pid);
bool procfs_has_ended(int pidfd);
