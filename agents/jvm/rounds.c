/*
 * Rules: a handler publishes its walk and then sets `state`; the thread resets `state` and then
 * takes the walks. The thread goes to sleep only by changing NO_WALKS to ASLEEP, and a handler that
 * replaces ASLEEP wakes it. So no walk waits for longer than a round. The thread resets
 * `woken` before it reads the other fields, so a wake-up that it erases has been served.
 */
#include "jvm/rounds.h"

#include <errno.h>
#include <linux/futex.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/sampler.h"
#include "model/measure.h"
#include "wire/clock.h"

#define SAMPLES_A_ROUND 10
#define SHORTEST_ROUND_NS (5 * NS_PER_MS)
#define LONGEST_ROUND_NS (250 * NS_PER_MS)
/* Samples of allocations come in bursts, which must fit into the walker's slots. */
#define LONGEST_ALLOCATION_ROUND_NS (40 * NS_PER_MS)
/* Nothing tells a sleeping thread that its recorder has gone. */
#define LONGEST_SLEEP_NS NS_PER_S

enum { NO_WALKS, NEW_WALKS, ASLEEP };

static struct {
	_Atomic uint32_t woken; /* A futex: before glibc 2.30, semaphores wait by the wall clock. */
	_Atomic int state;
	_Atomic bool cut_short;
	bool had_walks;
	int64_t longest_ns;
} rounds;

static void wake(void)
{
	rounds.woken = 1;
	syscall(SYS_futex, &rounds.woken, FUTEX_WAKE_PRIVATE, 1);
}

void rounds_set_length(const struct agent_request *asked)
{
	rounds.longest_ns = asked->allocations ? LONGEST_ALLOCATION_ROUND_NS : LONGEST_ROUND_NS;
}

static int64_t round_ns(void)
{
	int64_t length_ns = SAMPLES_A_ROUND * sampler_period_ns() ?: rounds.longest_ns;

	return measure_max(SHORTEST_ROUND_NS, measure_min(length_ns, rounds.longest_ns));
}

bool rounds_wait(void)
{
	int expected = NO_WALKS;
	bool sleeps = !rounds.had_walks &&
		      atomic_compare_exchange_strong(&rounds.state, &expected, ASLEEP);
	int64_t end_ns = monotonic_ns() + (sleeps ? LONGEST_SLEEP_NS : round_ns());
	struct timespec end = { end_ns / NS_PER_S, end_ns % NS_PER_S };

	TEMP_FAILURE_RETRY(syscall(SYS_futex, &rounds.woken, FUTEX_WAIT_BITSET_PRIVATE, 0, &end,
				   NULL, FUTEX_BITSET_MATCH_ANY));
	rounds.woken = 0;
	/* Threads start in bursts, and one round serves them all. */
	if (rounds.cut_short)
		usleep(SHORTEST_ROUND_NS / NS_PER_US);
	rounds.had_walks = atomic_exchange(&rounds.state, NO_WALKS) == NEW_WALKS;
	return atomic_exchange(&rounds.cut_short, false);
}

void rounds_on_walk(void)
{
	if (atomic_exchange(&rounds.state, NEW_WALKS) == ASLEEP)
		wake();
}

void rounds_end_wait(void)
{
	if (!atomic_exchange(&rounds.cut_short, true))
		wake();
}
