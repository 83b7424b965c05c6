/* Totals and a histogram of pauses, in memory that stays the same however long a run is. */
#pragma once

#include "analysis/gc/gc_sum.h"
#include "analysis/live/live_requests.h"
#include "analysis/memory/gauges.h"
#include "runtimes/runtime.h"

#define LIVE_BUCKETS 19
/* Causes past this many are added up as "other". */
#define LIVE_MOST_CAUSES 32

/* The upper bounds, inclusive. A last bucket holds what is longer. */
extern const int64_t live_bounds_ns[LIVE_BUCKETS];

struct live_pauses {
	bool expected; /* Pauses of this kind can be seen in some process. */
	int64_t counts[LIVE_BUCKETS + 1];
	struct gc_sum sum;
};

/* Of all the pauses of each collection, which is added when it ends. */
struct live_collections {
	int64_t counts[LIVE_BUCKETS + 1];
	int64_t paused_ns;
};

/* A collection is added when it ends. */
struct live_cause {
	enum gc_kind kind;
	char cause[48];
	struct gc_sum sum;
};

struct live_process {
	int64_t id, missed_collections, dropped_events, allocated_objects;
	const struct runtime *runtime;
	struct gauge_values memory;
	struct recent_pauses recent;
	bool hides_gc, sees_requests;
};

/* Starts zeroed. */
struct live_totals {
	struct live_pauses pauses[GC_KIND_COUNT];
	struct live_collections collections[GC_KIND_COUNT];
	ARRAY(struct live_cause) causes;
	ARRAY(struct live_process) running;
	struct live_requests requests;
	int64_t process_count;
	int64_t missed_collections, dropped_events;
	int64_t allocated_objects, allocated_bytes; /* 0 until a process reports them. */
	int64_t hiding_processes; /* Those that hid collections, or the wait for them. */
	int64_t safepoint_ns,
		longest_safepoint_ns; /* Where there are any, they cover the pauses. */
	bool knows_phases, knows_missed;
	/* For some process, the objects allocated and the GC of requests cannot be known. */
	bool has_hidden_heaps;
	struct strings notes; /* The first few. */
	int64_t notes_left_out;
};

struct sink live_totals_sink(struct live_totals *totals);
void live_totals_deinit(struct live_totals *totals);

struct live_pauses live_totals_all_pauses(const struct live_totals *totals);

/* An upper bound on that quantile (0.99 for p99): a bucket's bound, or the longest pause. */
int64_t live_pauses_bound(const struct live_pauses *pauses, double share);
