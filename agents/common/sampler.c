#include "common/sampler.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/profile.h"
#include "wire/hash.h"

#define SAMPLE_SIGNAL SIGURG
#define MOST_THREADS 8192
#define TIMER_MARK 0x70617573
/* The kernel's id for the scheduler's clock of one thread. */
#define THREAD_CLOCK(thread) ((clockid_t)(~(unsigned)(thread) << 3 | 6))

struct thread_clock {
	pid_t thread;
	int fd, timer; /* One of them is -1. */
	uint64_t event_id;
	bool present;
};

static struct {
	sampler_handler *_Atomic handler;
	int64_t period_ns;
	struct sigaction previous;
	struct thread_clock clocks[MOST_THREADS];
	size_t count;
	bool used_events, used_timers, missed_threads;
} sampler;

/* Evenly between a half and one and a half periods, so that no loop stays in step with us. */
static uint64_t jittered_period(void)
{
	uint64_t period = (uint64_t)sampler.period_ns;

	return period / 2 + hash_word(HASH_SEED, (uint64_t)monotonic_ns()) % period;
}

static void pass_on(int number, siginfo_t *info, void *context)
{
	if (sampler.previous.sa_handler == SIG_DFL || sampler.previous.sa_handler == SIG_IGN)
		return;
	if (sampler.previous.sa_flags & SA_SIGINFO)
		sampler.previous.sa_sigaction(number, info, context);
	else
		sampler.previous.sa_handler(number);
}

static void on_signal(int number, siginfo_t *info, void *context)
{
	sampler_handler *handler = sampler.handler;
	bool from_timer = info->si_code == SI_TIMER && info->si_value.sival_int == TIMER_MARK;
	int saved_errno = errno;

	if (from_timer && handler) {
		handler(context, sampler.period_ns * (1 + info->si_overrun));
	} else if (info->si_code == POLL_IN && handler) {
		handler(context, sampler.period_ns);
		ioctl(info->si_fd, PERF_EVENT_IOC_PERIOD, &(uint64_t){ jittered_period() });
	} else if (!from_timer && info->si_code != POLL_IN) {
		pass_on(number, info, context);
	}
	errno = saved_errno;
}

/* The program must not run out of descriptors on our account. */
static bool is_spare(int fd)
{
	struct rlimit limit;

	return getrlimit(RLIMIT_NOFILE, &limit) == 0 && (rlim_t)fd < limit.rlim_cur / 4;
}

/* A signal raised inside a system call could make it fail with EINTR, so those are left out. */
static bool open_event(struct thread_clock *clock)
{
	struct perf_event_attr attributes = { .size = sizeof(attributes),
					      .type = PERF_TYPE_SOFTWARE,
					      .config = PERF_COUNT_SW_CPU_CLOCK,
					      .sample_period = jittered_period(),
					      .wakeup_events = 1,
					      .exclude_kernel = true,
					      .exclude_hv = true };
	int fd = (int)syscall(SYS_perf_event_open, &attributes, clock->thread, -1, -1,
			      PERF_FLAG_FD_CLOEXEC);

	if (fd < 0)
		return false;
	if (is_spare(fd) && ioctl(fd, PERF_EVENT_IOC_ID, &clock->event_id) == 0 &&
	    fcntl(fd, F_SETOWN_EX, &(struct f_owner_ex){ F_OWNER_TID, clock->thread }) == 0 &&
	    fcntl(fd, F_SETSIG, SAMPLE_SIGNAL) == 0 && fcntl(fd, F_SETFL, O_ASYNC) == 0) {
		clock->fd = fd;
		return true;
	}
	close(fd);
	return false;
}

static bool open_timer(struct thread_clock *clock)
{
	struct sigevent event = { .sigev_notify = SIGEV_THREAD_ID,
				  .sigev_signo = SAMPLE_SIGNAL,
				  .sigev_value.sival_int = TIMER_MARK,
				  ._sigev_un._tid = clock->thread };
	int64_t first_ns = (int64_t)jittered_period();
	struct itimerspec times = { { sampler.period_ns / NS_PER_S, sampler.period_ns % NS_PER_S },
				    { first_ns / NS_PER_S, first_ns % NS_PER_S } };

	return syscall(SYS_timer_create, THREAD_CLOCK(clock->thread), &event, &clock->timer) == 0 &&
	       syscall(SYS_timer_settime, clock->timer, 0, &times, NULL) == 0;
}

/* The program may have closed every descriptor, and given this number to one of its own. */
static bool still_owns_event(const struct thread_clock *clock)
{
	uint64_t id;

	return clock->fd >= 0 && ioctl(clock->fd, PERF_EVENT_IOC_ID, &id) == 0 &&
	       id == clock->event_id;
}

static void close_clock(const struct thread_clock *clock)
{
	/* A forked child may hold the event open. */
	if (still_owns_event(clock)) {
		ioctl(clock->fd, PERF_EVENT_IOC_DISABLE, 0);
		close(clock->fd);
	}
	if (clock->timer >= 0)
		syscall(SYS_timer_delete, clock->timer);
}

static void note_once(bool *noted, const char *text)
{
	if (!*noted)
		profile_send_note(text);
	*noted = true;
}

/* Under seccomp, perf_event_open may kill the process instead of failing. */
static bool may_open_events(void)
{
	return prctl(PR_GET_SECCOMP) == 0;
}

static void add_thread(pid_t thread)
{
	struct thread_clock clock = { .thread = thread, .fd = -1, .timer = -1, .present = true };

	if (sampler.count < MOST_THREADS && may_open_events() && open_event(&clock)) {
		note_once(&sampler.used_events,
			  "Samples are of user time: time in the kernel is left out.");
	} else if (sampler.count < MOST_THREADS && open_timer(&clock)) {
		note_once(&sampler.used_timers, "Perf events were not available, so timers took "
						"samples: at most one a kernel "
						"tick, without jitter.");
	} else {
		if (tgkill(getpid(), thread, 0) == 0)
			note_once(&sampler.missed_threads, "Some threads could not be sampled.");
		return;
	}
	sampler.clocks[sampler.count++] = clock;
}

/* Both lists are in order of creation, so the search starts where the last one ended. */
static void mark_present(pid_t thread, size_t *hint)
{
	for (size_t i = 0; i < sampler.count; i++) {
		struct thread_clock *clock = &sampler.clocks[(*hint + i) % sampler.count];

		if (clock->thread == thread) {
			clock->present = true;
			*hint += i + 1;
			return;
		}
	}
	add_thread(thread);
}

static bool has_the_signal(void)
{
	struct sigaction current;

	return sigaction(SAMPLE_SIGNAL, NULL, &current) == 0 && current.sa_sigaction == on_signal;
}

void sampler_refresh(void)
{
	size_t hint = 0, kept = 0;

	if (sampler.handler && !has_the_signal()) {
		profile_send_note("The program took over SIGURG, so sampling stopped there.");
		sampler_stop();
	}
	DIR *threads = sampler.handler ? opendir("/proc/self/task") : NULL;
	if (!threads)
		return;
	for (size_t i = 0; i < sampler.count; i++)
		sampler.clocks[i].present = false;
	for (const struct dirent *entry; (entry = readdir(threads));)
		if (entry->d_name[0] != '.')
			mark_present((pid_t)strtol(entry->d_name, NULL, 10), &hint);
	closedir(threads);
	for (size_t i = 0; i < sampler.count; i++) {
		if (sampler.clocks[i].present)
			sampler.clocks[kept++] = sampler.clocks[i];
		else
			close_clock(&sampler.clocks[i]);
	}
	sampler.count = kept;
}

bool sampler_start(unsigned hz, sampler_handler *handler)
{
	/* Not on the signal stack: Ruby frees a thread's while the thread still runs. */
	struct sigaction action = { .sa_sigaction = on_signal,
				    .sa_flags = SA_SIGINFO | SA_RESTART };

	sampler_stop();
	if (!hz || (!has_the_signal() && sigaction(SAMPLE_SIGNAL, &action, &sampler.previous) != 0))
		return false;
	sampler.period_ns = NS_PER_S / hz;
	sampler.used_events = sampler.used_timers = sampler.missed_threads = false;
	sampler.handler = handler;
	sampler_refresh();
	if (!sampler.count)
		profile_send_note("No thread could be sampled; that needs /proc.");
	return sampler.count != 0;
}

/* The handler stays, for a signal that is still on its way. */
void sampler_stop(void)
{
	sampler.handler = NULL;
	while (sampler.count)
		close_clock(&sampler.clocks[--sampler.count]);
}

void sampler_forget(void)
{
	sampler.handler = NULL;
	for (; sampler.count; sampler.count--)
		if (still_owns_event(&sampler.clocks[sampler.count - 1]))
			close(sampler.clocks[sampler.count - 1].fd);
}
