/* The options that a JVM gets from its command line, its environment and the files they name. */
#pragma once

#include "base/memory.h"

struct jvm_options {
	struct strings all;
	bool incomplete; /* Some file could not be read, so there may be more. */
	size_t log_index; /* The first place among the arguments that no -Xlog:disable follows. */
};

/* Where the JVM's absolute and relative paths start, as we reach them. */
struct jvm_folders {
	const char *root, *working;
};

/*
 * Reads arguments from index `first` on. With a prefix such as "-J", the arguments that have it are
 * the JVM's. With "", they are those of `java`, whose options end at the main class.
 */
struct jvm_options jvm_options_read(const struct strings *arguments, size_t first,
				    const char *prefix, const struct strings *environment,
				    struct jvm_folders folders);
void jvm_options_deinit(struct jvm_options *options);

/* Whether the text is a part of some option. */
bool jvm_options_mention(const struct jvm_options *options, const char *text);

/* The JVM may write an archive of classes, and then refuses to start with -agentpath. */
bool jvm_options_may_archive(const struct jvm_options *options);

/* The content of a regular file, or NULL: reading a pipe would take from the JVM. Free it. */
char *jvm_read_regular_file(const char *path, size_t *size);
