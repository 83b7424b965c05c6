/*
 * Chooses how long the recorder sleeps, by the rate of events. At a high rate it wakes at every
 * tick, so that agents need not wake it from their hooks. While there are no events, it wakes once
 * a second and seldom commits.
 */
#pragma once

#include "model/sink.h"

/* Starts zeroed. */
struct pace {
	int64_t events, processes_seen;
	int64_t step_ns, last_event_ns; /* When the last step was, and the last that had events. */
	bool is_flooded;
};

struct sink pace_sink(struct pace *pace);

/* Call it after each service of the capture. */
void pace_end_step(struct pace *pace);

/* For a while there has been nothing but the recorder's own readings. */
bool pace_is_idle(const struct pace *pace);
int64_t pace_sleep_ns(const struct pace *pace);
