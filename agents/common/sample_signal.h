/*
 * The signal that samples come by. It is one that the program does not handle, and whose default
 * is to do nothing, so that a program that resets its handlers or runs exec survives a late one:
 * SIGURG, or else SIGWINCH. No handler of the program's is ever replaced.
 */
#pragma once

#include <signal.h>
#include <stdbool.h>

typedef void signal_handler(int number, siginfo_t *info, void *context);

/* Returns the signal, or 0 with the reason in *refusal. */
int sample_signal_claim(signal_handler *handler, const char **refusal);

/* False once the program has taken the signal, or has made it unsafe. */
bool sample_signal_is_held(void);

/* Puts back what was there, unless the program has put something else. Async-signal-safe. */
void sample_signal_release(void);
