/*
 * A pause sets `in_progress` and then reads `holders`; a signal handler raises `holders` and then
 * reads `in_progress`. So at least one sees the other: the handler gives up, or the pause waits.
 *
 * A handler can be descheduled for any length of time, so a pause waits 100 ms at most. It then
 * raises `timeouts` before any object moves, and the handler checks that count after each read.
 */
#include "jvm/walk/pauses.h"

#include <sched.h>
#include <stdatomic.h>

#include "wire/clock.h"

#define LONGEST_WAIT_NS (100 * NS_PER_MS)

static _Atomic bool in_progress;
static _Atomic int holders;
static _Atomic unsigned timeouts, ended;

void JNICALL pauses_on_start(jvmtiEnv *)
{
	in_progress = true;
	if (!holders)
		return;

	int64_t deadline_ns = monotonic_ns() + LONGEST_WAIT_NS;
	while (holders && monotonic_ns() < deadline_ns)
		sched_yield();
	if (holders)
		timeouts++;
}

void JNICALL pauses_on_end(jvmtiEnv *)
{
	in_progress = false;
	ended++;
}

bool pauses_hold(unsigned *hold)
{
	*hold = timeouts;
	if (in_progress)
		return false;
	holders++;
	if (!in_progress)
		return true;
	holders--;
	return false;
}

bool pauses_still_held(unsigned hold)
{
	atomic_thread_fence(memory_order_acquire);
	return timeouts == hold;
}

void pauses_let_go(void)
{
	holders--;
}

bool pauses_in_progress(void)
{
	return in_progress;
}

unsigned pauses_count(void)
{
	return ended;
}
