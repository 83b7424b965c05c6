/* The figures of a process's memory that events can tell. */
#pragma once

#include "model/sink.h"

enum gauge {
	GAUGE_RSS,
	GAUGE_RSS_PEAK,
	GAUGE_PSS,
	GAUGE_MALLOC_USED,
	GAUGE_MALLOC_FREE,
	GAUGE_HEAP, /* The capacity of the collector's own heap. */
	GAUGE_USED_AFTER, /* After any collection, so with the garbage that it could not reach. */
	/* The rest are read after a major collection, and so are without garbage. */
	GAUGE_MALLOC_LIVE,
	GAUGE_LIVE_OBJECTS,
	GAUGE_LIVE_BYTES,
	GAUGE_COUNT,
};

struct gauge_reading {
	enum gauge gauge;
	int64_t time_ns, value;
};

#define MOST_READINGS_IN_EVENT 4

/* Returns how many readings the event holds. */
size_t gauges_read(struct event event, struct gauge_reading readings[MOST_READINGS_IN_EVENT]);

/* The latest value of each gauge. */
struct gauge_values {
	int64_t of[GAUGE_COUNT];
};

struct gauge_values gauge_values_unmeasured(void);
void gauge_values_update(struct gauge_values *values, struct event event);
/* Each sum covers the processes in which that gauge was measured. */
void gauge_values_add(struct gauge_values *sums, const struct gauge_values *part);
