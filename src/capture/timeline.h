/* What the targets and feeds of one recording share: a sink, a zero of time and the process ids. */
#pragma once

#include <sys/types.h>

#include "model/sink.h"

/* A ring holds about 300 ms of the fastest pauses. */
#define TIMELINE_TICK_NS (20 * NS_PER_MS)
#define TIMELINE_LONGEST_SLEEP_NS NS_PER_S
#define TIMELINE_LOOKS_IN_A_LIFE 20

struct timeline {
	struct sink sink;
	int64_t zero_ns; /* On the monotonic clock. */
	int64_t epoch_ns;
	int64_t process_count;
	struct attribution *attribution; /* Behind `sink`, while a capture asks for stacks. */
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

/*
 * How long a process may go unwatched from that time on. Nothing wakes us for an exec, so the time
 * of that is right to within a twentieth of the process's life.
 */
static inline int64_t timeline_longest_sleep(const struct process *process, int64_t now_ns)
{
	int64_t part_ns = (now_ns - process->start_ns) / TIMELINE_LOOKS_IN_A_LIFE;

	return measure_min(TIMELINE_LONGEST_SLEEP_NS, measure_max(TIMELINE_TICK_NS, part_ns));
}

/*
 * Describes a process that we record from now on. It has no id yet. Release it with process_deinit.
 */
struct process timeline_describe(const struct timeline *timeline, pid_t pid, const char *runtime,
				 const char *origin);

/* Gives the process its id and epoch, and sends it. */
void timeline_announce(struct timeline *timeline, struct process *process);
