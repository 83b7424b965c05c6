/* Tells a leak from fragmentation from a heap that is still warming up. */
#pragma once

#include "analysis/memory/history.h"

/* From the least to the most worrying. */
enum trend_kind {
	TREND_UNKNOWN, /* Too short a time, or nothing to judge by. */
	TREND_STEADY,
	TREND_LEVELLED_OFF, /* It grew at first, and has stopped. */
	TREND_WARMING_UP, /* It still grows, but ever more slowly, or only by room in the heap. */
	TREND_GROWING, /* Nothing that was measured says why. */
	TREND_FRAGMENTATION,
	TREND_LEAK, /* Or a cache that is still filling: from outside they look the same. */
};

/* A gauge at two times, which is the evidence for a trend. */
struct gauge_change {
	enum gauge gauge;
	struct gauge_point from, to;
};

/* With fewer major collections after the warm-up, a leak cannot be told from garbage. */
#define TREND_LEAST_MAJORS 3

struct memory_trend {
	enum trend_kind kind;
	struct gauge_change change; /* Unless the kind is unknown. */
	int64_t majors; /* That ran after the first fifth of the time. */
};

/* Below this, start-up is all that there is to see. */
#define TREND_LEAST_NS (5 * NS_PER_S)

struct memory_trend memory_trend(const struct memory_history *history);

/*
 * Whether what collections leave in the heap rises to the end. It needs no major collection and
 * only a second, and so is weaker evidence than TREND_LEAK.
 */
bool memory_heap_keeps_filling(const struct memory_history *history, struct gauge_change *change);

/* A gauge's lowest value soon after the warm-up, and near the end. */
int64_t memory_early(const struct memory_history *history, enum gauge gauge);
int64_t memory_late(const struct memory_history *history, enum gauge gauge);

/* As in JSON; NULL if it is unknown. */
const char *trend_name(enum trend_kind kind);
