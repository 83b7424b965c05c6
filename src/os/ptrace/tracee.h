/*
 * Holds one thread of another process for a moment, and makes calls on it.
 *
 * If we are killed at any point, the thread comes to no harm. One ptrace call moves it to our code,
 * whose return leads through rt_sigreturn and a frame that holds its registers and signal mask. We
 * regain control at system call stops, which vanish with the tracer, and never by a trap.
 */
#pragma once

#include <signal.h>

#include "os/ptrace/processor.h"

/* Addresses of processor_syscall_code and processor_sigreturn_code in the process. */
struct borrowed_code {
	uintptr_t syscall, sigreturn;
};

struct tracee {
	const struct remote *remote;
	struct borrowed_code code;
	pid_t thread;
	struct thread_state state;
	uintptr_t stack;
	sigset_t our_mask;
	int held_signal;
	bool stopped, diverted;
};

/*
 * Fails with the code ESRCH if the thread is gone, and EAGAIN if its stack is not known to have
 * room just now. Call tracee_release whatever the result.
 */
[[nodiscard]] struct error *tracee_hold(struct tracee *tracee, const struct remote *remote,
					struct borrowed_code code, pid_t thread);
void tracee_release(struct tracee *tracee);

/* A failure of the call itself is an error too, and `name` is for its message. */
[[nodiscard]] struct error *tracee_syscall(struct tracee *tracee, const char *name, long number,
					   const long *arguments, long *result);

/* Runs code that takes one argument, and ends by making a system call whose first is its result. */
[[nodiscard]] struct error *tracee_run(struct tracee *tracee, uintptr_t code, long argument,
				       long *result);

/* Puts a short text in memory that is free for the next system call. Gives its address, or 0. */
uintptr_t tracee_lend_text(const struct tracee *tracee, const char *text);
