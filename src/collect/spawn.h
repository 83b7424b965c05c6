/* Starting a program. */
#pragma once

#include <signal.h>
#include <sys/types.h>

#include "base/error.h"

struct spawn_options {
	char *const *argv;
	char *const *environment; /* Its PATH is the one searched. */
	void (*prepare)(void *context); /* Runs in the child, before exec. May be NULL. */
	void *context;
};

/* Fails, with the errno of exec, if the program cannot be run. */
[[nodiscard]] struct error *spawn(const struct spawn_options *options, pid_t *pid);
