/*
 * A sink for a log whose lines are jumbled. Its pauses are real, but where its runs begin and end
 * is not known, so they become one process that has no times.
 */
#pragma once

#include "model/sink.h"

/* Starts zeroed, but for the output. */
struct timeless {
	struct sink output;
	int64_t process; /* The id that all runs get: the first one's. */
	int64_t latest_run, ids_before, highest_id, capabilities;
};

struct sink timeless_sink(struct timeless *timeless);
