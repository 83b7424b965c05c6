/* Reads the RSS and PSS of each recorded process: often while it is young, then once a second. */
#pragma once

#include "capture/capture.h"

struct sampled_process {
	int64_t id, first_ns;
	int64_t rss_due_ns, pss_due_ns, interval_ns;
	int64_t rss_bytes, peak_bytes;
	/* Since PSS was last read, its RSS has changed, or some process has sent events. */
	bool has_changed;
	bool still_runs;
};

/* Starts zeroed. */
struct memory_sampler {
	ARRAY(struct sampled_process) processes;
	int64_t due_ns, processes_announced;
};

/* Sends the counters that are due to the capture's sink. Call it right after capture_service. */
void memory_sampler_update(struct memory_sampler *sampler, struct capture *capture, bool is_idle);
void memory_sampler_deinit(struct memory_sampler *sampler);
