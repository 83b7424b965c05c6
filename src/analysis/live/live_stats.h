/* The figures of the last moment, for --live. It holds state for running processes only. */
#pragma once

#include "analysis/gc/gc_sum.h"
#include "analysis/memory/gauges.h"

struct live_stats_process {
	int64_t id, heap_bytes;
	ARRAY(int64_t) open; /* The collections that were counted before their end. */
	struct gauge_values memory;
	bool hides_collections, has_local_heaps;
};

/* Starts zeroed. */
struct live_stats {
	ARRAY(struct live_stats_process) running;
	size_t ended; /* In this interval. */
	int64_t since_ns;
	struct gc_sum sum; /* Since then. */
};

struct live_interval {
	size_t processes;
	int64_t collections, longest_ns, heap_bytes;
	struct gauge_values memory; /* Added up over the running processes. */
	double share; /* Averaged over the processes. NAN if one of them has no share. */
};

struct sink live_stats_sink(struct live_stats *stats);

/* The figures since the last call. A pause counts in the interval in which it ends. */
struct live_interval live_stats_take(struct live_stats *stats, int64_t now_ns);

void live_stats_deinit(struct live_stats *stats);
