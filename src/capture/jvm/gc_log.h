/*
 * A JVM is recorded through a GC log of our own, beside any that it has. The file is in its /tmp
 * and rotates, so that it stays small even if we are stopped, or killed before we can turn it off.
 */
#pragma once

#include "capture/capture.h"

#define JVM_LOG_WHAT "gc*,safepoint"
#define JVM_LOG_DECORATORS "timenanos,level,tags"
#define JVM_LOG_NO_ROOM "a log would not fit in /tmp, or within `ulimit -f`"

/* A start for the names of files in /tmp that nobody can guess. The caller frees it. */
char *jvm_log_prefix(void);

/* Options that fit the log into the room that this process has, or NULL. The caller frees it. */
char *jvm_log_rotation(pid_t pid);

struct jvm_log_origin {
	pid_t pid;
	const char *name; /* Of the file in /tmp. */
	const char *output; /* Its path, as the JVM was given it. */
	const char *title; /* May be NULL. */
	bool from_start; /* It was asked for on the command line, and not over the attach socket. */
};

/* Follows a log that the JVM has made, and gives the id of its process. */
int64_t jvm_log_follow(struct capture *capture, const struct jvm_log_origin *origin);

/* For a JVM that starts after the recording has ended. */
void jvm_log_delete_after_exit(struct capture *capture, pid_t pid, const char *name);
