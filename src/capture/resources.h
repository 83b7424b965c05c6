/* The files that are installed with the binary: the agents, the loader and the harness. */
#pragma once

#include "base/error.h"

/* Finds one by its name, from the binary's own location. The caller frees *path. */
[[nodiscard]] struct error *resource_find(const char *name, char **path);

/*
 * A folder holding the named resources (a NULL-terminated list) that is safe to name in a runtime's
 * options: it has no spaces, every user can read it, no other user can change it, and it outlives
 * us. That is the installed folder where possible, and otherwise a copy in /var/tmp or /tmp.
 */
[[nodiscard]] struct error *resource_publish(const char *const *names, char **directory);

/* The same, but each number has files of its own, which a program can load beside the others. */
[[nodiscard]] struct error *resource_publish_copy(const char *const *names, unsigned copy,
						  char **directory);
