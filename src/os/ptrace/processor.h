/* All that depends on the processor in holding a thread. So far only x86-64 has it. */
#pragma once

#include <sys/user.h>

#include "os/ptrace/remote.h"

#define PROCESSOR_ARGUMENTS 6

/* Instructions that every libc has somewhere. */
struct code_pattern {
	const void *bytes;
	size_t size;
};

/* Makes a system call, then returns. */
extern const struct code_pattern processor_syscall_code;
/* Calls rt_sigreturn. */
extern const struct code_pattern processor_sigreturn_code;

struct thread_state {
	struct user_regs_struct registers;
	uint64_t signal_mask;
	size_t vector_size;
	_Alignas(64) uint8_t vectors[16384];
};

/* Each returns false with errno set. The signal mask is the caller's to get and set. */
bool processor_save(pid_t thread, struct thread_state *state);
bool processor_restore(pid_t thread, const struct thread_state *state);

uintptr_t processor_stack_pointer(const struct thread_state *state);
uintptr_t processor_thread_pointer(const struct thread_state *state);

/* Whether the saved thread was waiting in a system call. */
bool processor_is_in_syscall(const struct thread_state *state);

/* Makes a call that our stop ended with EINTR start again, as most do by themselves. */
void processor_restart_interrupted_call(struct thread_state *state);

/*
 * Writes a signal frame below the thread's stack, and gives the stack pointer from which a plain
 * return goes through rt_sigreturn, and so restores the whole saved state without our help.
 */
bool processor_write_signal_frame(const struct remote *remote, const struct thread_state *state,
				  uintptr_t sigreturn_code, uintptr_t *stack);

/* Points the thread at code, with the registers of a system call of that number. */
bool processor_set_call(pid_t thread, const struct thread_state *state, uintptr_t code,
			uintptr_t stack, long number, const long *arguments);
