/* GraalVM's older lines look like JDK 8's. These tell them apart. */
#pragma once

#include <stdbool.h>

/* Whether the text starts with a "[Full GC (" of GraalVM's. */
bool graalvm_is_full_pause(const char *at);
bool graalvm_is_old_pause(const char *line);
