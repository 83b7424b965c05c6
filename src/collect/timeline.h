/* What the live sources of one recording share: a sink, a zero of time and the process ids. */
#pragma once

#include "model/sink.h"

struct timeline {
	struct sink sink;
	int64_t zero_ns; /* On the monotonic clock. */
	int64_t epoch_ns;
	int64_t process_count;
};

static inline struct timeline timeline_start(struct sink sink)
{
	return (struct timeline){ .sink = sink,
				  .zero_ns = monotonic_ns(),
				  .epoch_ns = clock_ns(CLOCK_REALTIME) };
}

static inline int64_t timeline_now(const struct timeline *timeline)
{
	return monotonic_ns() - timeline->zero_ns;
}

static inline struct process timeline_new_process(struct timeline *timeline)
{
	struct process process = process_new(++timeline->process_count);

	process.epoch_ns = timeline->epoch_ns;
	return process;
}
