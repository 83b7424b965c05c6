/* The environment of a program that we are about to start: a list of NAME=VALUE. */
#pragma once

#include "base/memory.h"

/* NULL if it is not set. */
const char *environment_get(const struct strings *environment, const char *name);
void environment_set(struct strings *environment, const char *name, const char *value);

/* Puts the value, then the separator, before whatever the variable holds. */
void environment_prepend(struct strings *environment, const char *name, const char *value,
			 const char *separator);

/* The file that exec would run for this name, or NULL. The caller frees it. */
char *environment_find_program(const struct strings *environment, const char *name);
