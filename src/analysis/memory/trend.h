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

struct memory_trend {
	enum trend_kind kind;
	struct gauge_change change; /* Unless the kind is unknown. */
	int64_t majors; /* That ran after the first fifth of the time. */
};

/* Below this, start-up is all that there is to see. */
#define TREND_LEAST_NS (5 * NS_PER_S)

struct memory_trend memory_trend(const struct memory_history *history);

/* As in JSON; NULL if it is unknown. */
const char *trend_name(enum trend_kind kind);
