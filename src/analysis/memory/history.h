/* How each gauge of one process moved over time, in bounded memory. */
#pragma once

#include "analysis/memory/gauges.h"

struct gauge_point {
	int64_t time_ns, value;
};

struct gauge_history {
	/*
	 * Once there are too many, only the lowest of each interval is kept. Memory rises and falls
	 * with garbage, and the low points show what stays.
	 */
	ARRAY(struct gauge_point) lows;
	int64_t interval_ns;
	struct gauge_point first, last;
	int64_t highest, readings;
};

/* Starts zeroed. */
struct memory_history {
	struct gauge_history gauges[GAUGE_COUNT];
};

void memory_history_add(struct memory_history *history, struct event event);
void memory_history_deinit(struct memory_history *history);

/* Each is UNMEASURED if there was no reading. */
int64_t memory_first(const struct memory_history *history, enum gauge gauge);
int64_t memory_last(const struct memory_history *history, enum gauge gauge);
int64_t memory_highest_rss(const struct memory_history *history);
/* The lowest value in a stretch of time; without a reading there, the last before it. */
int64_t memory_low(const struct memory_history *history, enum gauge gauge, struct time_range time);
