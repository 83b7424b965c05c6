/*
 * GC inside requests, while recording. A request is known only once it has ended, so pauses wait
 * until one claims them. Each is counted once, however many requests it stopped.
 */
#pragma once

#include "model/sink.h"

/* Of one process. Starts zeroed. */
struct unclaimed_pauses {
	struct unclaimed_pause {
		int64_t start_ns;
		int64_t ns[GC_KIND_COUNT];
	} * items;
	size_t count, capacity;
};

/* Starts zeroed. */
struct live_requests {
	bool expected; /* Some process has SEES_REQUESTS. */
	int64_t count, total_ns, lost;
	int64_t paused_ns[GC_KIND_COUNT];
};

/*
 * When too many wait, the older ones are joined in pairs. A request that began between two that
 * were joined claims neither, so the total can be too low, and never too high.
 */
void unclaimed_pauses_add(struct unclaimed_pauses *pauses, const struct pause *pause);

void live_requests_add(struct live_requests *totals, struct unclaimed_pauses *pauses,
		       const struct request *request);
