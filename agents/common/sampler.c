#include "common/sampler.h"

#include <dirent.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/sample_signal.h"
#include "common/thread_clock.h"
#include "model/measure.h"
#include "wire/hash.h"

#define MOST_THREADS 8192
#define MOST_ANNOUNCED 64
#define THREAD_ID_LIMIT (1 << 22)
/* A scan of /proc grows with the threads, so it waits for this many times its own cost. */
#define SCAN_REST_FACTOR 1000
#define LEAST_SCAN_REST_NS (50 * NS_PER_MS)

struct client {
	sampler_handler *_Atomic handler;
	_Atomic int64_t period_ns;
	_Atomic uint8_t skipped; /* As in struct sample_weight. */
};

static struct {
	struct client first, second; /* The sampler runs while the first has a handler. */
	_Atomic int64_t period_ns;
	int64_t full_rate_samples;
	_Atomic int64_t full_rate_taken, full_rate_ns;
	int64_t next_scan_ns;
	int signal;
	_Atomic bool scan_is_due, lost_signal;
	bool noted[CLOCK_TYPE_COUNT];
	size_t count, count_after_scan;
	_Atomic pid_t announced[MOST_ANNOUNCED];
	struct thread_clock clocks[MOST_THREADS];
	/* A bit for each thread id that has a clock. Only the pages that are used take memory. */
	_Atomic uint8_t sampled[THREAD_ID_LIMIT / 8];
} sampler;

/*
 * A signal that stands for less than the client's period reaches it with a chance to match.
 * Returns the time that the client's sample stands for, or 0 if it took none.
 */
static int64_t offer(const struct client *client, void *context, int64_t weight_ns)
{
	sampler_handler *handler = client->handler;
	int64_t period_ns = client->period_ns;

	if (!handler || hash_word(HASH_SEED, (uint64_t)monotonic_ns()) % (uint64_t)period_ns >=
				(uint64_t)weight_ns)
		return 0;
	weight_ns = measure_max(weight_ns, period_ns);
	handler(context, (struct sample_weight){ weight_ns, client->skipped });
	return weight_ns;
}

static void set_clock_period(void)
{
	sampler.period_ns = sampler.second.handler
				    ? measure_min(sampler.first.period_ns, sampler.second.period_ns)
				    : sampler.first.period_ns;
}

/*
 * A short run needs many samples, and a long one needs them to be cheap. Each later sample counts
 * for several of the earlier ones, so it must stand for that many times their time. Timers fire up
 * to a kernel tick late, whatever their period, so that time is measured and not assumed.
 */
static void reduce_rate_when_due(int64_t weight_ns)
{
	int64_t total_ns = atomic_fetch_add(&sampler.full_rate_ns, weight_ns) + weight_ns;

	if (++sampler.full_rate_taken != sampler.full_rate_samples)
		return;

	int64_t mean_ns = total_ns / sampler.full_rate_samples;
	int64_t late_ns = sampler.second.handler ? 0 : mean_ns - sampler.first.period_ns;

	sampler.first.period_ns = REQUEST_RATE_REDUCTION * mean_ns - late_ns;
	sampler.first.skipped = REQUEST_RATE_REDUCTION - 1;
	set_clock_period();
	_Static_assert(REQUEST_RATE_REDUCTION == 10, "the note names it");
	profile_send_note(
		NOTE_INFO, "reduced_rate",
		"To stay cheap in a long run, CPU sampling slowed to a tenth of its first "
		"rate. Each later sample counts as 10; --rate keeps one rate.");
}

static void on_signal(int, siginfo_t *info, void *context)
{
	int saved_errno = errno;

	/* The kernel merges pending signals of one number, so ours may be lost. */
	if (!thread_clock_sent(info)) {
		sampler_announce_lost_signal();
	} else if (sampler.first.handler) {
		int64_t weight_ns = thread_clock_rearm(info, sampler.period_ns);
		int64_t taken_ns = offer(&sampler.first, context, weight_ns);

		offer(&sampler.second, context, weight_ns);
		if (taken_ns && sampler.full_rate_taken < sampler.full_rate_samples)
			reduce_rate_when_due(taken_ns);
	}
	errno = saved_errno;
}

static bool is_sampled(pid_t thread)
{
	return sampler.sampled[thread % THREAD_ID_LIMIT / 8] >> thread % 8 & 1;
}

static void flip_sampled(pid_t thread)
{
	sampler.sampled[thread % THREAD_ID_LIMIT / 8] ^= (uint8_t)(1 << thread % 8);
}

static bool is_running(pid_t process, pid_t thread)
{
	return tgkill(process, thread, 0) == 0;
}

static void add_thread(pid_t thread)
{
	static const char *const notes[CLOCK_TYPE_COUNT] = {
		[CLOCK_TYPE_EVENT] = "Samples are of user time: time in the kernel is left out.",
		[CLOCK_TYPE_TIMER] = "Perf events were not available, so timers took samples: at "
				     "most one a kernel tick.",
		[CLOCK_TYPE_TIMER_TO_SPARE_FDS] =
			"To leave the program its file descriptors, timers took samples of some "
			"threads: at most one a kernel tick.",
		[CLOCK_TYPE_NONE] = "Some threads could not be sampled.",
	};
	enum clock_type type = CLOCK_TYPE_NONE;

	if (is_sampled(thread))
		return;
	if (sampler.count < MOST_THREADS)
		type = thread_clock_open(thread, sampler.signal, sampler.period_ns,
					 &sampler.clocks[sampler.count]);
	if (type != CLOCK_TYPE_NONE) {
		sampler.count++;
		flip_sampled(thread);
	}
	/* A thread that is ending is refused too, which tells nothing. */
	if (!sampler.noted[type] && is_running(getpid(), thread)) {
		sampler.noted[type] = true;
		profile_send_note(type == CLOCK_TYPE_NONE ? NOTE_WARNING : NOTE_INFO,
				  "sample_clock", notes[type]);
	}
}

static void drop_clock(size_t index, void (*let_go)(const struct thread_clock *))
{
	let_go(&sampler.clocks[index]);
	flip_sampled(sampler.clocks[index].thread);
	sampler.clocks[index] = sampler.clocks[--sampler.count];
}

static void drop_all_clocks(void (*let_go)(const struct thread_clock *))
{
	while (sampler.count)
		drop_clock(sampler.count - 1, let_go);
}

static void scan_threads(void)
{
	int64_t start_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
	pid_t process = getpid();
	DIR *threads = opendir("/proc/self/task");

	for (size_t i = sampler.count; i-- > 0;)
		if (!is_running(process, sampler.clocks[i].thread))
			drop_clock(i, thread_clock_close);

	size_t known = sampler.count;
	for (const struct dirent *entry; threads && (entry = readdir(threads));)
		if (entry->d_name[0] != '.')
			add_thread((pid_t)strtol(entry->d_name, NULL, 10));
	if (threads)
		closedir(threads);

	/* Opening clocks is no part of a scan's usual cost. */
	int64_t rest_ns = (clock_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns) * SCAN_REST_FACTOR *
			  (int64_t)known / (int64_t)(1 + known + 50 * (sampler.count - known));
	sampler.next_scan_ns = monotonic_ns() + LEAST_SCAN_REST_NS + rest_ns;
	sampler.count_after_scan = sampler.count;
}

static bool claim_signal(const char *consequence)
{
	const char *refusal;
	char note[300];

	sampler.signal = sample_signal_claim(on_signal, &refusal);
	if (sampler.signal)
		return true;
	snprintf(note, sizeof(note), "%s: %s.", consequence, refusal);
	profile_send_note(NOTE_WARNING, "not_sampled", note);
	return false;
}

void sampler_refresh(void)
{
	if (!sampler.first.handler)
		return;
	bool taken = !sample_signal_is_held();

	if (atomic_exchange(&sampler.lost_signal, false) || taken) {
		drop_all_clocks(thread_clock_close);
		sampler.scan_is_due = true;
	}
	if (taken && !claim_signal("CPU sampling stopped partway")) {
		sampler_stop();
		return;
	}
	if (taken)
		profile_send_note(NOTE_WARNING, "signal_moved",
				  "The program took over the signal that samples come by. CPU time "
				  "is missing from then until sampling had moved to a free one.");
	for (size_t i = 0; i < MOST_ANNOUNCED; i++)
		if (sampler.announced[i])
			add_thread(atomic_exchange(&sampler.announced[i], 0));
	/* Waiting for the list to grow by half keeps the cost for each new thread the same. */
	if (atomic_exchange(&sampler.scan_is_due, false) || monotonic_ns() > sampler.next_scan_ns ||
	    sampler.count > sampler.count_after_scan * 3 / 2 + 16)
		scan_threads();
}

bool sampler_start(const struct agent_request *asked, sampler_handler *handler)
{
	sampler_stop();
	if (!asked->sample_hz || !claim_signal("CPU time was not sampled"))
		return false;
	sampler.period_ns = sampler.first.period_ns = NS_PER_S / asked->sample_hz;
	sampler.first.skipped = 0;
	sampler.full_rate_samples = asked->full_rate_samples;
	sampler.full_rate_taken = sampler.full_rate_ns = 0;
	for (size_t i = 0; i < CLOCK_TYPE_COUNT; i++)
		sampler.noted[i] = false;
	for (size_t i = 0; i < MOST_ANNOUNCED; i++)
		sampler.announced[i] = 0;
	sampler.lost_signal = false;
	sampler.first.handler = handler;
	scan_threads();
	if (!sampler.count)
		profile_send_note(NOTE_WARNING, "not_sampled",
				  "No thread could be sampled; that needs /proc.");
	return sampler.count != 0;
}

bool sampler_join(unsigned hz, sampler_handler *handler)
{
	if (!sampler.first.handler)
		return sampler_start(&(struct agent_request){ .sample_hz = hz }, handler);
	sampler.second.period_ns = NS_PER_S / hz;
	sampler.second.handler = handler;
	set_clock_period();
	return true;
}

void sampler_stop(void)
{
	sampler.first.handler = sampler.second.handler = NULL;
	drop_all_clocks(thread_clock_close);
	sample_signal_release();
}

int64_t sampler_period_ns(void)
{
	return sampler.first.period_ns;
}

bool sampler_announce_thread(pid_t thread)
{
	if (!sampler.first.handler || is_sampled(thread))
		return false;
	for (size_t i = 0; i < MOST_ANNOUNCED; i++) {
		pid_t there = 0;

		if (atomic_compare_exchange_strong(&sampler.announced[i], &there, thread) ||
		    there == thread)
			return true;
	}
	sampler_announce_threads();
	return true;
}

void sampler_announce_threads(void)
{
	sampler.scan_is_due = true;
}

void sampler_announce_lost_signal(void)
{
	sampler.lost_signal = true;
}

void sampler_forget(void)
{
	sampler.first.handler = sampler.second.handler = NULL;
	drop_all_clocks(thread_clock_forget);
	sample_signal_release();
}
