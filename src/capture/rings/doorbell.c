#include "capture/rings/doorbell.h"

#include <linux/futex.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/memory.h"
#include "wire/clock.h"

#define STACK_BYTES (256 << 10)

struct doorbell {
	struct ring *ring;
	int event_fd;
	uint32_t last_count;
	_Atomic bool stopping;
	pthread_t thread;
};

static void *pass_on_wakeups(void *argument)
{
	struct doorbell *doorbell = argument;
	_Atomic uint32_t *word = &doorbell->ring->doorbell;

	for (;;) {
		syscall(SYS_futex, word, FUTEX_WAIT, doorbell->last_count, NULL);
		doorbell->last_count = *word;
		if (doorbell->stopping)
			return NULL;
		eventfd_write(doorbell->event_fd, 1);
	}
}

struct doorbell *doorbell_create(struct ring *ring, int event_fd)
{
	CLEANUP_FREE struct doorbell *doorbell = must_calloc(1, sizeof(*doorbell));
	pthread_attr_t attributes;
	sigset_t all, before;

	doorbell->ring = ring;
	doorbell->event_fd = event_fd;
	doorbell->last_count = ring->doorbell;
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_BYTES);
	/* Signals are for the main thread, which reads them from a signalfd. */
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	int failure = pthread_create(&doorbell->thread, &attributes, pass_on_wakeups, doorbell);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	pthread_attr_destroy(&attributes);
	return failure ? NULL : TAKE(doorbell);
}

/* The target can write to the futex word, so one wake-up may not be enough. */
void doorbell_destroy(struct doorbell *doorbell)
{
	struct timespec retry;

	if (!doorbell)
		return;
	doorbell->stopping = true;
	do {
		int64_t retry_ns = clock_ns(CLOCK_REALTIME) + 10 * NS_PER_MS;

		retry = (struct timespec){ retry_ns / NS_PER_S, retry_ns % NS_PER_S };
		ring_sound_doorbell(doorbell->ring);
	} while (pthread_timedjoin_np(doorbell->thread, NULL, &retry) != 0);
	free(doorbell);
}
