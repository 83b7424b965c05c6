/* Reads the parts of one process's log in order, and leaves out what they repeat. */
#pragma once

#include "input/parts.h"
#include "input/repeats.h"

/*
 * Of the unread parts with the origin and format of `like`, reads the earliest, and all that
 * continue it. That may leave `like` itself unread. Runs are numbered on from *run_count.
 */
[[nodiscard]] struct error *chain_read(struct parts *parts, struct part *like,
				       struct repeats *repeats, struct sink sink,
				       int64_t *run_count);
