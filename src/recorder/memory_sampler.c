#include "recorder/memory_sampler.h"

#include <stdlib.h>

#include "model/counter_names.h"
#include "os/process_memory.h"

/* After a reading of PSS, the next waits this many times as long as that one took. */
#define PSS_WAIT_FACTOR 4000
#define LEAST_PSS_WAIT_FACTOR 20 /* While the process is young. */
/* Past this size, one reading of PSS would hold the recorder up long enough to fill a ring. */
#define PSS_MOST_BYTES (INT64_C(8) << 30)

static struct sampled_process *find(struct memory_sampler *sampler, int64_t id, int64_t now_ns)
{
	ARRAY_FOR_EACH(sampled, sampler->processes)
		if (sampled->id == id)
			return sampled;

	struct sampled_process *sampled = ARRAY_PUSH(sampler->processes);
	*sampled =
		(struct sampled_process){ .id = id, .first_ns = now_ns, .peak_bytes = UNMEASURED };
	return sampled;
}

static void send(const struct timeline *timeline, int64_t process, const char *name, int64_t bytes)
{
	/* A process that is exiting has given its memory back. */
	if (bytes > 0)
		sink_send(timeline->sink, EVENT_COUNTER,
			  &(struct counter){ process, timeline_now(timeline), name, bytes, NULL });
}

static void read_rss(const struct timeline *timeline, struct sampled_process *sampled,
		     const struct process *process, int64_t now_ns)
{
	struct resident_memory resident = process_resident_memory((pid_t)process->pid);

	send(timeline, sampled->id, COUNTER_RSS, resident.bytes);
	/* The first peak may be from before the recording. */
	if (measured(sampled->peak_bytes) &&
	    resident.peak_bytes > measure_max(sampled->peak_bytes, resident.bytes))
		send(timeline, sampled->id, COUNTER_RSS_PEAK, resident.peak_bytes);
	sampled->peak_bytes = measure_max(sampled->peak_bytes, resident.peak_bytes);
	sampled->has_changed |= resident.bytes != sampled->rss_bytes;
	sampled->rss_bytes = resident.bytes;
	sampled->interval_ns = timeline_longest_sleep(process, now_ns);
	sampled->rss_due_ns = now_ns + sampled->interval_ns;
}

static void read_pss(const struct timeline *timeline, struct sampled_process *sampled, pid_t pid,
		     int64_t now_ns)
{
	if (now_ns < sampled->pss_due_ns || !sampled->has_changed ||
	    sampled->rss_bytes > PSS_MOST_BYTES)
		return;

	int64_t before_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
	int64_t bytes = process_proportional_bytes(pid);
	int64_t cost_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID) - before_ns;
	int64_t age_ns = now_ns - sampled->first_ns;

	send(timeline, sampled->id, COUNTER_PSS, bytes);
	sampled->has_changed = false;
	sampled->pss_due_ns =
		now_ns + measure_min(cost_ns * PSS_WAIT_FACTOR,
				     measure_max(cost_ns * LEAST_PSS_WAIT_FACTOR, age_ns / 4));
}

static void forget_ended(struct memory_sampler *sampler)
{
	size_t kept = 0;

	ARRAY_FOR_EACH(sampled, sampler->processes)
		if (sampled->still_runs) {
			sampled->still_runs = false;
			sampler->processes.items[kept++] = *sampled;
		}
	sampler->processes.count = kept;
}

void memory_sampler_update(struct memory_sampler *sampler, struct capture *capture, bool is_idle)
{
	const struct timeline *timeline = capture_timeline(capture);
	int64_t now_ns = timeline_now(timeline);
	const struct process *process;

	if (now_ns < sampler->due_ns && timeline->process_count == sampler->processes_announced)
		return;
	sampler->processes_announced = timeline->process_count;
	sampler->due_ns = now_ns + TIMELINE_LONGEST_SLEEP_NS;
	for (size_t i = 0; (process = capture_running(capture, i)); i++) {
		if (!process->id || !measured(process->pid))
			continue;

		struct sampled_process *sampled = find(sampler, process->id, now_ns);
		sampled->still_runs = true;
		sampled->has_changed |= !is_idle;
		/* Reading a little early lets one wake-up serve all processes. */
		if (now_ns >= sampled->rss_due_ns - sampled->interval_ns / 2) {
			read_rss(timeline, sampled, process, now_ns);
			read_pss(timeline, sampled, (pid_t)process->pid, now_ns);
		}
		sampler->due_ns = measure_min(sampler->due_ns, sampled->rss_due_ns);
	}
	forget_ended(sampler);
}

void memory_sampler_deinit(struct memory_sampler *sampler)
{
	free(sampler->processes.items);
}
