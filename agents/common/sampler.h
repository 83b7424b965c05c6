/*
 * Interrupts each thread of the process after every so much of its own CPU time, so a thread that
 * is blocked is never signalled. It uses perf events, or timers where those are refused.
 *
 * The signal is SIGURG. Its default is to do nothing, so a program that resets its handlers or runs
 * exec survives a late one, and SIGPROF stays free for the program's own use.
 *
 * Call these from one thread at a time, and never from a signal handler.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Runs in the signal handler of the sampled thread. errno is kept for it. */
typedef void sampler_handler(void *ucontext, int64_t weight_ns);

/* Starts on every thread, and says in a note what it cannot see. */
bool sampler_start(unsigned hz, sampler_handler *handler);
void sampler_stop(void);

/* Takes in new threads and drops ended ones. Stops, with a note, if the signal was taken. */
void sampler_refresh(void);

/* In a forked child; async-signal-safe. It drops what belongs to the parent. */
void sampler_forget(void);
