/*
 * Interrupts each thread of the process after every so much of its own CPU time, so a thread that
 * is blocked is never signalled.
 *
 * Rules: only one thread at a time may start, stop or refresh the sampler, and never from a hook
 * or signal handler. Those only announce a thread or a lost signal, through atomic variables, and
 * the next refresh acts on that. The signal handler reads the periods and the handlers. It also
 * counts the samples at the full rate, and the one handler that takes the last reduces the rate.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "common/profile.h"
#include "wire/request.h"

/* Runs in the signal handler of the sampled thread. errno is kept for it. */
typedef void sampler_handler(void *ucontext, struct sample_weight weight);

/* Starts on every thread at the rates that were asked, and says in a note what it cannot see. */
bool sampler_start(const struct agent_request *asked, sampler_handler *handler);
/*
 * Adds a second handler with a rate of its own, or starts with it. The clocks run at the higher
 * rate, and the other handler gets a random part of their signals. Stopping ends both.
 */
bool sampler_join(unsigned hz, sampler_handler *handler);
void sampler_stop(void);

/*
 * Takes in the threads that were announced, and now and then looks for others and drops ended
 * ones. If the program took the signal, it moves to another or stops, with a note. It is cheap
 * enough to call for every sample.
 */
void sampler_refresh(void);

/* The rest are async-signal-safe. */

/* The CPU time between two calls of the first handler; 0 before the first start. */
int64_t sampler_period_ns(void);
/* Returns true if the thread is new, and so a refresh is due. */
bool sampler_announce_thread(pid_t thread);
/* Threads have started whose ids are not known. */
void sampler_announce_threads(void);
/* A sample's signal did not reach the handler, so its clock stands still until a refresh. */
void sampler_announce_lost_signal(void);

/* In a forked child. It drops what belongs to the parent. */
void sampler_forget(void);
