/*
 * When the agent's thread wakes. While walks come it names them in rounds, since each wake-up costs
 * more than a walk. After a round without any it sleeps until the next one, or for a second.
 */
#pragma once

#include <stdbool.h>

#include "wire/request.h"

/* Before the others. */
void rounds_set_length(const struct agent_request *asked);

/* For the agent's thread. Returns true if rounds_end_wait has been called since the last time. */
bool rounds_wait(void);

/* Both are async-signal-safe. The first is for a walk that is ready to be named. */
void rounds_on_walk(void);
void rounds_end_wait(void);
