/* Why ptrace would be refused for a process, with the way out. */
#pragma once

#include <sys/types.h>

#include "base/error.h"

/* Its code is EPERM. */
[[nodiscard]] struct error *refusal_explain(pid_t pid);
