/*
 * The latest pauses of a run. The JVM logs a safepoint or a concurrent phase when it ends, after
 * the pauses that fell in it, so those are looked up here.
 */
#pragma once

#include "logs/log.h"

#define PAUSE_HISTORY_SIZE 4096

struct past_pause {
	int64_t number, start_ns, wall_ns;
};

/* Starts zeroed. */
struct pause_history {
	struct past_pause *ring;
	int64_t count; /* Of all that were ever added. */
};

void pause_history_add(struct pause_history *history, struct past_pause pause);
void pause_history_deinit(struct pause_history *history);

/* The index of the oldest pause that is still kept. */
static inline int64_t pause_history_oldest(const struct pause_history *history)
{
	return measure_max(0, history->count - PAUSE_HISTORY_SIZE);
}

static inline const struct past_pause *pause_history_at(const struct pause_history *history,
							int64_t index)
{
	return &history->ring[index % PAUSE_HISTORY_SIZE];
}

/*
 * Sends a concurrent phase as the pieces between the pauses that interrupted it, so that no time
 * counts as both. The pauses of the collection `except_number` are known to lie outside it.
 */
void pause_history_send_phase(const struct pause_history *history, struct log_run *run,
			      const struct span *phase, int64_t except_number);
