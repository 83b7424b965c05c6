/*
 * Each recorder that attaches has a copy of the agent to itself, with its own stub, hooks and ring.
 * So recorders know nothing of each other, or of the one that launched the process. A copy stays
 * in the process, and serves the next recorder once it is free.
 */
#pragma once

#include "capture/ruby/injection.h"

/* Chooses a free copy for the injection. It stays reserved until the caller closes *lock_fd. */
[[nodiscard]] struct error *agent_copy_reserve(struct injection *injection, int *lock_fd);

/* Some copy already writes to a ring of ours. */
bool agent_copy_serves_us(const struct remote *remote);
