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

/* 'R', 'S', 'T' and so on; 0 if it is gone. A thread's id will do. */
char procfs_state(pid_t pid);

/* The whole of /proc/PID/NAME, or NULL. The caller frees it. */
char *procfs_read(pid_t pid, const char *name);

/* Appends the words of /proc/PID/NAME: "cmdline", "environ". */
void procfs_words(pid_t pid, const char *name, struct strings *words);

/* Whether one of its threads has this name, which the kernel cuts at 15 bytes. */
bool procfs_has_thread_named(pid_t pid, const char *name);

/*
 * Whether it has a file open whose path contains the text; true also if we cannot tell. *fd is the
 * descriptor to try first, and is set to the one that is found.
 */
bool procfs_has_open(pid_t pid, const char *text, int *fd);

/* Whether it is in our namespace of that kind: "net", "user". */
bool procfs_shares_namespace(pid_t pid, const char *kind);

/* Arguments separated by NULs, as one line. The caller frees it. */
char *procfs_join_title(const char *arguments, size_t size);

/* The title that ps would show; NULL if the process is gone or going. The caller frees it. */
char *procfs_title(pid_t pid);

/* For a process whose memory has gone: true if that was by an exec, and false if by an exit. */
bool procfs_has_new_program(pid_t pid);

/* A descriptor that names this very process and is readable once it has ended, or -1. */
int procfs_open_pidfd(pid_t pid);
bool procfs_has_ended(int pidfd);
