/* In lockstep all sides are alive at once. This warns when they will not fit in memory. */
#pragma once

#include "base/memory.h"

struct memory_watch {
	void (*on_warning)(const char *text);
	struct strings *notes; /* Each warning is added here too. */
	struct strings warned_benchmarks;
};

struct memory_use {
	const char *benchmark;
	size_t sides;
	int64_t largest_bytes, held_bytes; /* Of one side, and of all, so far. */
};

/* Expects every side to grow as large as the largest. Warns once for each benchmark. */
void memory_watch_check(struct memory_watch *watch, struct memory_use use);
void memory_watch_deinit(struct memory_watch *watch);
