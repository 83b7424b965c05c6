/*
 * GC inside requests, while recording. A request is known only once it has ended, so each process
 * keeps its latest pauses for the requests that are still running.
 */
#pragma once

#include "base/dictionary.h"
#include "model/sink.h"

/* Requests with further names are added up under OTHER_REQUESTS. */
#define LIVE_MOST_REQUEST_NAMES 200

struct pause_list {
	struct listed_pause {
		int64_t start_ns, thread;
		int64_t ns[GC_KIND_COUNT];
	} * items;
	size_t count, capacity;
};

/* Of one process. Starts zeroed. */
struct recent_pauses {
	struct pause_list all;
	struct pause_list unclaimed; /* Those that stopped no request that has ended. */
};

struct live_request_name {
	char *name;
	int64_t count, total_ns, suffered_ns, triggered_ns;
};

/* Starts zeroed. */
struct live_requests {
	bool expected; /* Some process has SEES_REQUESTS. */
	int64_t count, total_ns, lost;
	int64_t paused_ns[GC_KIND_COUNT]; /* A pause counts once, however many it stopped. */
	struct dictionary names; /* Of struct live_request_name. */
};

/*
 * Memory is bounded by merging the older pauses in pairs. A request that began between two merged
 * pauses is charged neither, so its GC time can be too low, but never too high.
 */
void recent_pauses_add(struct recent_pauses *pauses, const struct pause *pause);
void recent_pauses_deinit(struct recent_pauses *pauses);

void live_requests_add(struct live_requests *totals, struct recent_pauses *pauses,
		       const struct request *request);
void live_requests_deinit(struct live_requests *totals);
