/*
 * A JVM does not log what it allocates. But where only pauses free memory, that is the sum of what
 * the heap grew by from each pause to the next, and from the last to the exit.
 */
#pragma once

#include "logs/jvm/fields.h"

/* Starts zeroed, with the JVM. */
struct heap_growth {
	int64_t sum_bytes, used_bytes;
	int64_t used_at_exit_bytes, generations_at_exit;
	int64_t taken_bytes;
	bool has_gap, was_taken;
};

/* The heap does not grow between a pause and one that encloses it. */
void heap_growth_add_pause(struct heap_growth *growth, struct jvm_sizes sizes, bool encloses_last);
/* A line of the heap's summary at exit. */
void heap_growth_add_exit_line(struct heap_growth *growth, const char *text);

/*
 * The growth since the last call. UNMEASURED once a pause has lacked sizes, as those of ZGC and
 * Shenandoah do, and at the first call if the log lacks the JVM's start.
 */
int64_t heap_growth_take(struct heap_growth *growth, bool saw_start);

/* UNMEASURED without the whole summary, and for a collector that frees memory between pauses. */
int64_t heap_growth_bytes(const struct heap_growth *growth, const char *collector);
