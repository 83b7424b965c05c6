/*
 * Stops one thread of another process for a moment, and makes calls on it. tracee.c has the rules.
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

/*
 * Runs code that takes one argument. The code must end by calling getppid with its result as the
 * first argument, which is how we get control back and read the result.
 */
[[nodiscard]] struct error *tracee_run(struct tracee *tracee, uintptr_t code, long argument,
				       long *result);

/*
 * Writes a short text below the thread's stack pointer, for the next system call to use. Returns
 * its address, or 0.
 */
uintptr_t tracee_write_text(const struct tracee *tracee, const char *text);
