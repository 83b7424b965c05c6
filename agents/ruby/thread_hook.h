/* A hook that runs when a Ruby thread does, to start sampling it and to notice Ractors. */
#pragma once

#include <stdbool.h>

/* At a safe point. */
void thread_hook_enable(bool on);

/* Async-signal-safe. */
void thread_hook_on_fork_in_child(void);
