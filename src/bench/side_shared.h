/* What all sides' processes share: the options of a turn, the signals, and the core. */
#pragma once

#include <signal.h>

#include "base/error.h"
#include "bench/memory_watch.h"

#define BENCH_ANY_CPU (-2)
#define BENCH_NO_PINNING (-1)

/* How processes are run, for `bench` and `tune` alike. */
struct turn_options {
	int64_t timeout_ns; /* For one turn. */
	int64_t seed; /* Of the random order of turns. */
	int cpu; /* A core, BENCH_ANY_CPU or BENCH_NO_PINNING. */
	bool serial;
};

struct side_shared {
	bool without_gc, native;
	bool counts_malloc; /* In CRuby's iterations. It slows them. */
	bool sampling_allocations; /* For the processes that start now. */
	int cpu; /* The core for runtimes that are pinned; -1 for no pinning. */
	int64_t timeout_ns;
	bool stops_waiting_sides;
	struct memory_watch memory;
	int signal_fd;
	sigset_t child_signal_mask;
	int interrupted_by; /* A signal's number. Once it is set, every turn fails. */
	void (*on_tick)(void *context);
	void *context;
};

/* Takes over the signals, and picks the core. Call side_shared_close whatever the result. */
[[nodiscard]] struct error *side_shared_open(struct side_shared *shared, int cpu);
void side_shared_close(struct side_shared *shared);
