/*
 * A clock that signals one thread after so much of that thread's CPU time. It is a perf event, or
 * a POSIX timer where those are refused. It fires once and waits for the handler to set it again,
 * so a program that takes over the signal gets one stray signal a thread, and not a stream.
 */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

struct thread_clock {
	pid_t thread;
	int fd, timer; /* One of them is -1. */
	uint64_t event_id;
};

enum clock_type {
	CLOCK_TYPE_EVENT,
	CLOCK_TYPE_TIMER, /* Perf events were refused. */
	CLOCK_TYPE_TIMER_TO_SPARE_FDS,
	CLOCK_TYPE_NONE,
	CLOCK_TYPE_COUNT,
};

enum clock_type thread_clock_open(pid_t thread, int signal, int64_t period_ns,
				  struct thread_clock *clock);
void thread_clock_close(const struct thread_clock *clock);

/* The rest are async-signal-safe. */

/* In a forked child: closes the parent's clock without stopping it. */
void thread_clock_forget(const struct thread_clock *clock);

bool thread_clock_sent(const siginfo_t *signal);
/* Sets the clock that sent the signal again. Returns the CPU time that the signal stands for. */
int64_t thread_clock_rearm(const siginfo_t *signal, int64_t period_ns);
