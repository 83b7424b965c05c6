/*
 * What a recorder could not see of a process, and which figures of a run are invalid as a result.
 */
#pragma once

#include "compare/results.h"

enum gap {
	GAP_NO_RUNTIME = 1,
	GAP_MISSED_COLLECTIONS = 2,
	GAP_DROPPED_EVENTS = 4,
	GAP_HIDDEN_COLLECTIONS = 8,
	GAP_HIDDEN_WAITS = 16,
	GAP_LONG_SAFEPOINTS = 32, /* No figure is untrue, but none shows this stopped time. */
	/* The CPU clock ticks more slowly than most pauses last. This gap gets no note. */
	GAP_COARSE_CPU_TIME = 64,
	GAP_OTHER_RACTORS = 128, /* The harness counted the objects of the main Ractor alone. */
	GAP_CHILDREN = 256, /* The figures are true of one process, which started others. */
	GAP_OVERLAPPING_PAUSES = 512,
};

/* A set of enum gap. */
unsigned gaps_of(const struct process *process);

/* Makes those figures unknown. */
void gaps_withhold(unsigned gaps, struct run *run);

/* Notes what was withheld, and why. The run must have its side and benchmark. */
void gaps_explain(unsigned gaps, const struct run *run, struct results *results);
