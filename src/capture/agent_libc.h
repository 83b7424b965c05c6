/* Agents work only in a process that uses glibc. */
#pragma once

#include "base/error.h"
#include "os/ptrace/remote.h"

/* Fails for a process that uses musl. It looks only at the mappings, so it needs no ptrace. */
[[nodiscard]] struct error *agent_libc_check(const struct remote *remote);
