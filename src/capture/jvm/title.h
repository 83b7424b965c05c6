/* Names a JVM by what its user typed. */
#pragma once

#include <sys/types.h>

#include "base/memory.h"

/*
 * Its command line without the options in `added`, or those of JRuby's launcher. NULL if the
 * process is gone. The caller frees it.
 */
char *jvm_title(pid_t pid, const struct strings *added);
