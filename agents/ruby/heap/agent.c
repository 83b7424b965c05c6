/*
 * The agent that takes a snapshot. It is a library of its own, so it works whatever a recorder is
 * doing in the process. At a safe point it forks, and the child walks its copy of the heap.
 *
 * The program must not notice the child:
 * - The fork is a bare system call, so no fork hook runs.
 * - The child has no exit signal. So there is no SIGCHLD, and `wait` passes over it.
 * - A short-lived native thread reaps it, even if the recorder has died.
 * - The child starts out sharing the program's table of descriptors, so it keeps nothing open
 *   however long it waits for a processor. It leaves that table in one system call, which holds
 *   copies for some microseconds. The program waits a moment for that to be over.
 *
 * This file runs in the program, and calls nothing of Ruby's.
 */
#include <errno.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ruby/heap/child.h"
#include "ruby/heap/link.h"
#include "wire/clock.h"

/* The child leaves the descriptors in microseconds, unless it has to wait for a processor. */
#define CLOSING_PATIENCE_NS (50 * NS_PER_MS)

__attribute__((visibility("default"))) void pausewatch_snapshot(const struct heap_request *request);

/* Called through a pointer, so that reachability.bats can tell the child's code from the rest. */
static void (*volatile const run_child)(const struct heap_request *, uint32_t *) = child_run;

static void *reap(void *child)
{
	while (waitpid((pid_t)(intptr_t)child, NULL, __WCLONE) < 0 && errno == EINTR)
		continue;
	return NULL;
}

/* Returns an errno. The thread inherits our signal mask, so it takes none of the program's. */
static int start_reaper(pid_t child)
{
	pthread_t thread;
	int failure = pthread_create(&thread, NULL, reap, (void *)(intptr_t)child);

	if (failure) {
		kill(child, SIGKILL);
		reap((void *)(intptr_t)child);
	} else {
		pthread_detach(thread);
	}
	return failure;
}

/* Returns an errno. */
static int fork_child(const struct heap_request *request)
{
	uint32_t *closed = mmap(NULL, sizeof(*closed), PROT_READ | PROT_WRITE,
				MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	if (closed == MAP_FAILED)
		return errno;

	pid_t child = (pid_t)syscall(SYS_clone, CLONE_FILES, 0, 0, 0, 0);
	if (child == 0)
		run_child(request, closed);

	int failure = child < 0 ? errno : start_reaper(child);
	if (!failure)
		syscall(SYS_futex, closed, FUTEX_WAIT, 0,
			&(struct timespec){ .tv_nsec = CLOSING_PATIENCE_NS });
	munmap(closed, sizeof(*closed));
	return failure;
}

void pausewatch_snapshot(const struct heap_request *request)
{
	int64_t start_ns = monotonic_ns();
	int recorder = link_connect(request);
	sigset_t all, before;

	/* The recorder has given up waiting for a safe point. */
	if (recorder < 0)
		return;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);

	int failure = fork_child(request);
	if (failure)
		link_tell(recorder, HEAP_NEWS_NO_FORK, failure);
	else
		link_tell(recorder, HEAP_NEWS_FORKED, monotonic_ns() - start_ns);
	close(recorder);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
}
