/*
 * A summary of each process alone, as `report --pid` would make it. The summary of all processes
 * has figures for each, but merges their samples, requests and notes.
 */
#pragma once

#include "analysis/summary.h"

/* Only the first processes get one, since each holds a call tree. */
#define MOST_PROCESS_SUMMARIES 32

/* Starts zeroed, but for `app`. */
struct process_summaries {
	const char *app; /* For summary_set_app, or NULL. */
	ARRAY(struct summary *) by_id;
	size_t count;
};

struct sink process_summaries_sink(struct process_summaries *summaries);

/* Call it once, after the last event. `whole` is the finished summary of the same events. */
void process_summaries_finish(struct process_summaries *summaries, const struct summary *whole);

/* NULL if that process has none. */
struct summary *process_summary(const struct process_summaries *summaries, int64_t id);

void process_summaries_deinit(struct process_summaries *summaries);
