/* Finds out which program in a command starts a JVM, and what that JVM can be told. */
#pragma once

#include "os/spawn.h"

enum jvm_launcher_type {
	LAUNCHER_UNKNOWN, /* A script, say. It may start any JVM, with any options. */
	LAUNCHER_JAVA,
	LAUNCHER_JDK_TOOL, /* javac, jar and the like. */
	LAUNCHER_JRUBY,
	LAUNCHER_JRUBY_SCRIPT, /* Its #! line names JRuby. */
};

struct jvm_launcher {
	enum jvm_launcher_type type;
	size_t first_argument; /* Its index in the command, which may start with `env` or `nice`. */
	bool can_link_agent;
	const char *refusal; /* A note on why its JVM must not get our options, or NULL. */
};

struct jvm_launcher jvm_launcher_find(const struct command *command);
