/* Starting a program. */
#pragma once

#include <signal.h>
#include <sys/types.h>

#include "base/error.h"

struct command {
	struct strings words;
	struct strings environment; /* Its PATH is the one searched. */
	void (*enter_child)(void *context); /* Runs last before exec, unless it is NULL. */
	void *context;
};

void command_deinit(struct command *command);

/* `prepare` runs in the child. Fails, with the errno of exec, if the program cannot be run. */
[[nodiscard]] struct error *spawn(const struct command *command, void (*prepare)(void *context),
				  void *context, pid_t *pid);
