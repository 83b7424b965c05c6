/*
 * Counts the GC(n) ids that a log skips. An id may first show a little after higher ones, so one
 * is missing only once 64 later ones have come, or the run has ended.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Starts zeroed. */
struct gc_ids {
	bool counting;
	int64_t highest;
	uint64_t awaited; /* Bit n is set if the id n below the highest has not come. */
	int64_t missing;
};

/* Every id above this one should come; -1 at the JVM's start. Only the first call counts. */
void gc_ids_expect_after(struct gc_ids *ids, int64_t id);
void gc_ids_saw(struct gc_ids *ids, int64_t id);

/* Counts the ids that are still awaited as missing. */
void gc_ids_end(struct gc_ids *ids);
