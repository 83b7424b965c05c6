/*
 * A JVM is recorded through a GC log of our own, beside any that it has. The file is in its /tmp
 * and rotates, so that it stays small even if we are killed before we can turn it off.
 */
#pragma once

#include "collect/attach/attach.h"

#define JVM_LOG_WHAT "gc*,safepoint"
#define JVM_LOG_DECORATORS "timenanos,level,tags"
#define JVM_LOG_ROTATION "filecount=1,filesize=16M"

/* A start for the names of files in /tmp that nobody can guess. The caller frees it. */
char *jvm_log_prefix(void);

/* Follows /tmp/NAME, which the JVM has made. `output` is that name as the JVM was given it. */
void jvm_log_follow(struct collector *collector, pid_t pid, const char *name, const char *output);

[[nodiscard]] struct error *jvm_attach(struct collector *collector, struct remote *remote,
				       const struct attach_options *options);
