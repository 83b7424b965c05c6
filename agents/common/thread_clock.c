#include "common/thread_clock.h"

#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "wire/clock.h"
#include "wire/hash.h"

#define TIMER_MARK 0x70617573
/* A timer repeats after this long. What is left of it tells how late the timer fired. */
#define TIMER_REPEAT_S 3600
/* The kernel's id for the scheduler's clock of one thread. */
#define THREAD_CLOCK(thread) ((clockid_t)(~(unsigned)(thread) << 3 | 6))

/* Evenly between a half and one and a half periods, so that no loop stays in step with us. */
static uint64_t jittered(int64_t period_ns)
{
	uint64_t period = (uint64_t)period_ns;

	return period / 2 + hash_word(HASH_SEED, (uint64_t)monotonic_ns()) % period;
}

/* The program must not run out of descriptors on our account. */
static bool is_spare(int fd)
{
	struct rlimit limit;

	return getrlimit(RLIMIT_NOFILE, &limit) == 0 && (rlim_t)fd < limit.rlim_cur / 4;
}

/* A signal raised inside a system call could make it fail with EINTR, so those are left out. */
static int open_event(pid_t thread, int64_t period_ns)
{
	struct perf_event_attr attributes = { .size = sizeof(attributes),
					      .type = PERF_TYPE_SOFTWARE,
					      .config = PERF_COUNT_SW_CPU_CLOCK,
					      .sample_period = jittered(period_ns),
					      .wakeup_events = 1,
					      .disabled = true,
					      .exclude_kernel = true,
					      .exclude_hv = true };

	/* Under seccomp, perf_event_open may kill the process instead of failing. */
	if (prctl(PR_GET_SECCOMP) != 0)
		return -1;
	return (int)syscall(SYS_perf_event_open, &attributes, thread, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

static bool start_event(struct thread_clock *clock, int fd, int signal)
{
	return ioctl(fd, PERF_EVENT_IOC_ID, &clock->event_id) == 0 &&
	       fcntl(fd, F_SETOWN_EX, &(struct f_owner_ex){ F_OWNER_TID, clock->thread }) == 0 &&
	       fcntl(fd, F_SETSIG, signal) == 0 && fcntl(fd, F_SETFL, O_ASYNC) == 0 &&
	       ioctl(fd, PERF_EVENT_IOC_REFRESH, 1) == 0;
}

static bool set_timer(int timer, int64_t period_ns, struct itimerspec *before)
{
	int64_t ns = (int64_t)jittered(period_ns);
	struct itimerspec times = { { TIMER_REPEAT_S, 0 }, { ns / NS_PER_S, ns % NS_PER_S } };

	return syscall(SYS_timer_settime, timer, 0, &times, before) == 0;
}

static bool open_timer(struct thread_clock *clock, int signal, int64_t period_ns)
{
	struct sigevent event = { .sigev_notify = SIGEV_THREAD_ID,
				  .sigev_signo = signal,
				  .sigev_value.sival_int = TIMER_MARK,
				  ._sigev_un._tid = clock->thread };

	if (syscall(SYS_timer_create, THREAD_CLOCK(clock->thread), &event, &clock->timer) != 0)
		return false;
	if (set_timer(clock->timer, period_ns, NULL))
		return true;
	syscall(SYS_timer_delete, clock->timer);
	return false;
}

enum clock_type thread_clock_open(pid_t thread, int signal, int64_t period_ns,
				  struct thread_clock *clock)
{
	int fd = open_event(thread, period_ns);
	bool spare = fd < 0 || is_spare(fd);

	*clock = (struct thread_clock){ .thread = thread, .fd = -1, .timer = -1 };
	if (fd >= 0 && spare && start_event(clock, fd, signal)) {
		clock->fd = fd;
		return CLOCK_TYPE_EVENT;
	}
	if (fd >= 0)
		close(fd);
	if (!open_timer(clock, signal, period_ns))
		return CLOCK_TYPE_NONE;
	return spare ? CLOCK_TYPE_TIMER : CLOCK_TYPE_TIMER_TO_SPARE_FDS;
}

/* The program may have closed every descriptor, and given this number to one of its own. */
static bool still_owns_event(const struct thread_clock *clock)
{
	uint64_t id;

	return clock->fd >= 0 && ioctl(clock->fd, PERF_EVENT_IOC_ID, &id) == 0 &&
	       id == clock->event_id;
}

void thread_clock_close(const struct thread_clock *clock)
{
	/* A forked child may hold the event open. */
	if (still_owns_event(clock)) {
		ioctl(clock->fd, PERF_EVENT_IOC_DISABLE, 0);
		close(clock->fd);
	}
	if (clock->timer >= 0)
		syscall(SYS_timer_delete, clock->timer);
}

void thread_clock_forget(const struct thread_clock *clock)
{
	if (still_owns_event(clock))
		close(clock->fd);
}

bool thread_clock_sent(const siginfo_t *signal)
{
	return signal->si_code == POLL_HUP ||
	       (signal->si_code == SI_TIMER && signal->si_value.sival_int == TIMER_MARK);
}

int64_t thread_clock_rearm(const siginfo_t *signal, int64_t period_ns)
{
	struct itimerspec before;

	if (signal->si_code == POLL_HUP) {
		ioctl(signal->si_fd, PERF_EVENT_IOC_PERIOD, &(uint64_t){ jittered(period_ns) });
		ioctl(signal->si_fd, PERF_EVENT_IOC_REFRESH, 1);
		return period_ns;
	}
	if (!set_timer(signal->si_timerid, period_ns, &before))
		return period_ns;

	int64_t late_ns =
		(TIMER_REPEAT_S - before.it_value.tv_sec) * NS_PER_S - before.it_value.tv_nsec;
	return period_ns + (late_ns > 0 && late_ns < TIMER_REPEAT_S / 2 * NS_PER_S ? late_ns : 0);
}
