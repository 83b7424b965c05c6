/* Facts about other processes. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* Arguments separated by NULs, as one line. The caller frees it. */
char *procfs_join_title(const char *arguments, size_t size);

/* The title that ps would show; NULL if the process is gone or going. The caller frees it. */
char *procfs_title(pid_t pid);

/* A descriptor that names this very process and is readable once it has ended, or -1. */
int procfs_open_pidfd(pid_t pid);
bool procfs_has_ended(int pidfd);
