/* GraalVM's older lines look like JDK 8's. These tell them apart. */
#pragma once

#include <stdbool.h>

/* Whether the text starts with a cause in the older spelling. */
bool graalvm_is_cause(const char *text);
bool graalvm_is_old_pause(const char *line);
