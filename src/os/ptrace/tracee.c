/*
 * The thread must come to no harm if we are killed at any point.
 *
 * - Before the thread is diverted to other code, a signal frame with its registers and signal mask
 *   is written below its stack. That code returns through rt_sigreturn, which restores the thread
 *   without our help. The diversion itself is a single ptrace call.
 * - We regain control at system call stops, which vanish with the tracer. A breakpoint would kill
 *   the process once we are gone.
 * - While it is diverted, the thread blocks every signal but the faults. If SIGSTOP comes, or
 *   someone sends a fault's signal, we hold it back and send it again on release. A real fault is
 *   not delivered, and fails the call.
 * - We wait with WNOWAIT, so that the signal that caused a stop is still delivered if we die.
 * - Our own signals are blocked from hold to release, so that Ctrl-Z cannot leave the thread
 *   stopped.
 */
#include "os/ptrace/tracee.h"

#include <errno.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/procfs.h"
#include "os/ptrace/refusal.h"
#include "os/ptrace/stack_room.h"
#include "wire/clock.h"

#define PATIENCE_NS (10 * NS_PER_S)
#define SYSCALL_STOP (SIGTRAP | 0x80)
#define TEXT_BYTES 256
#define BIT(signal) (UINT64_C(1) << ((signal)-1))
/* If one of these is raised while blocked, the kernel resets its handler. */
#define FAULTS (BIT(SIGSEGV) | BIT(SIGBUS) | BIT(SIGILL) | BIT(SIGFPE) | BIT(SIGTRAP) | BIT(SIGSYS))

static struct error *failure(int code, const char *what)
{
	errno = code;
	return error_from_errno("%s", what);
}

static struct error *await_stop(struct tracee *tracee, int *status)
{
	int64_t deadline_ns = monotonic_ns() + PATIENCE_NS;
	sigset_t child;

	sigemptyset(&child);
	sigaddset(&child, SIGCHLD);
	tracee->stopped = false;
	while (monotonic_ns() < deadline_ns) {
		siginfo_t info = { 0 };

		if (waitid(P_PID, (id_t)tracee->thread, &info,
			   WSTOPPED | WEXITED | WNOHANG | WNOWAIT | __WALL) != 0)
			return failure(ESRCH, "its thread is gone");
		if (info.si_pid && info.si_code != CLD_TRAPPED) {
			waitpid(tracee->thread, NULL, __WALL);
			return failure(ESRCH, "its thread has ended");
		}
		if (info.si_pid) {
			*status = info.si_status;
			tracee->stopped = true;
			return NULL;
		}
		sigtimedwait(&child, NULL, &(struct timespec){ .tv_nsec = 10 * NS_PER_MS });
	}
	return failure(ETIMEDOUT, "a thread is stuck in the kernel; try again later");
}

static bool is_event_stop(int status)
{
	return status >> 8 == PTRACE_EVENT_STOP;
}

/* Signals that come first are delivered as they would have been. */
static struct error *interrupt(struct tracee *tracee)
{
	int status = 0;

	for (;;) {
		if (ptrace(PTRACE_INTERRUPT, tracee->thread, NULL, NULL) != 0 ||
		    (tracee->stopped &&
		     ptrace(PTRACE_CONT, tracee->thread, NULL, (long)status) != 0))
			return error_from_errno("cannot stop its thread");

		struct error *err = await_stop(tracee, &status);
		if (err || is_event_stop(status))
			return err;
	}
}

static bool has_code_at(const struct remote *remote, uintptr_t address, struct code_pattern code)
{
	char bytes[16];

	return remote_read(remote, address, bytes, code.size) &&
	       !memcmp(bytes, code.bytes, code.size);
}

/* Since its mappings were read, the thread id may have been reused, or exec called. */
static bool is_still_the_target(const struct tracee *tracee)
{
	const struct remote *remote = tracee->remote;

	return !procfs_has_ended(remote->pidfd) &&
	       (syscall(SYS_tgkill, remote->pid, tracee->thread, 0) == 0 || errno == EPERM) &&
	       has_code_at(remote, tracee->code.syscall, processor_syscall_code) &&
	       has_code_at(remote, tracee->code.sigreturn, processor_sigreturn_code);
}

struct error *tracee_hold(struct tracee *tracee, const struct remote *remote,
			  struct borrowed_code code, pid_t thread)
{
	struct thread_state *state = &tracee->state;
	sigset_t all;

	*tracee = (struct tracee){ .remote = remote, .code = code, .thread = thread };
	/* If Ctrl-Z stopped us now, the thread would stay stopped too. */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &tracee->our_mask);
	if (ptrace(PTRACE_SEIZE, thread, NULL, PTRACE_O_TRACESYSGOOD) != 0) {
		char thread_state = procfs_state(thread);

		return thread_state && thread_state != 'Z' && thread_state != 'X'
			       ? refusal_explain(thread)
			       : failure(ESRCH, "its thread is gone");
	}

	struct error *err = interrupt(tracee);
	if (err)
		return err;
	if (!processor_save(thread, state) ||
	    ptrace(PTRACE_GETSIGMASK, thread, sizeof(state->signal_mask), &state->signal_mask) != 0)
		return error_from_errno("cannot read its registers");
	processor_restart_interrupted_call(state);
	if (!processor_restore(thread, state))
		return error_from_errno("cannot set its registers");
	if (!is_still_the_target(tracee))
		return failure(ESRCH, "it has ended or run exec");
	if (!stack_has_room(remote, thread, processor_stack_pointer(state),
			    processor_thread_pointer(state)))
		return failure(EAGAIN, "its thread is on a stack that may have no room");
	if (!processor_write_signal_frame(remote, state, code.sigreturn, &tracee->stack))
		return error_from_errno("its stack is nearly full");
	return NULL;
}

/* If we die between any two of these steps, the signal frame still restores the thread. */
static void undo_diversion(struct tracee *tracee)
{
	struct thread_state *state = &tracee->state;
	CLEANUP(error_freep) struct error *err = interrupt(tracee);

	/* Only from this kind of stop does the kernel start an interrupted call again. */
	if (err)
		return;
	ptrace(PTRACE_SETSIGMASK, tracee->thread, sizeof(state->signal_mask), &state->signal_mask);
	processor_restore(tracee->thread, state);
}

void tracee_release(struct tracee *tracee)
{
	if (tracee->stopped && tracee->diverted)
		undo_diversion(tracee);
	if (tracee->stopped && ptrace(PTRACE_DETACH, tracee->thread, NULL, NULL) != 0)
		waitpid(tracee->thread, NULL, __WALL | WNOHANG);
	if (tracee->held_signal)
		syscall(SYS_tgkill, tracee->remote->pid, tracee->thread, tracee->held_signal);
	sigprocmask(SIG_SETMASK, &tracee->our_mask, NULL);
}

/* SIGSTOP cannot be blocked, and someone may send a fault's signal: those wait until release. */
static struct error *hold_back_signal(struct tracee *tracee, int number)
{
	siginfo_t info;

	if (number != SIGSTOP && ptrace(PTRACE_GETSIGINFO, tracee->thread, NULL, &info) == 0 &&
	    info.si_code > 0)
		return error_new("a call in it raised SIG%s, which was withheld%s",
				 sigabbrev_np(number),
				 number == SIGSYS ? "; seccomp forbids it" : "");
	tracee->held_signal = number;
	return NULL;
}

/* Runs the thread through the next system call of that number, and gives its first argument. */
static struct error *run_through(struct tracee *tracee, long number, long *argument, long *result)
{
	for (bool entered = false;;) {
		struct __ptrace_syscall_info call = { 0 };
		struct error *err;
		int status = 0;

		if (ptrace(PTRACE_SYSCALL, tracee->thread, NULL, NULL) != 0)
			return error_from_errno("cannot run its thread");
		if ((err = await_stop(tracee, &status)))
			return err;
		if (is_event_stop(status))
			continue;
		if (status != SYSCALL_STOP) {
			if ((err = hold_back_signal(tracee, status)))
				return err;
			continue;
		}
		if (ptrace(PTRACE_GET_SYSCALL_INFO, tracee->thread, sizeof(call), &call) <= 0)
			return error_from_errno("cannot follow its system calls");
		if (call.op == PTRACE_SYSCALL_INFO_ENTRY) {
			entered = (long)call.entry.nr == number;
			*argument = (long)call.entry.args[0];
		} else if (entered) {
			*result = call.exit.rval;
			return NULL;
		}
	}
}

static struct error *divert(struct tracee *tracee, uintptr_t code, long number,
			    const long *arguments)
{
	uint64_t blocked = ~FAULTS | tracee->state.signal_mask;

	if (!processor_set_call(tracee->thread, &tracee->state, code, tracee->stack, number,
				arguments))
		return error_from_errno("cannot set its registers");
	/*
	 * If a handler ran now, its signal would not interrupt the system call that the thread was
	 * waiting in. So signals wait until the thread is restored.
	 */
	if (!tracee->diverted)
		ptrace(PTRACE_SETSIGMASK, tracee->thread, sizeof(blocked), &blocked);
	tracee->diverted = true;
	return NULL;
}

struct error *tracee_syscall(struct tracee *tracee, const char *name, long number,
			     const long *arguments, long *result)
{
	struct error *err = divert(tracee, tracee->code.syscall, number, arguments);
	long unused;

	if (err || (err = run_through(tracee, number, &unused, result)))
		return err;
	if (*result >= 0 || *result < -4095)
		return NULL;
	errno = (int)-*result;
	/* The errno is the target's. Callers would take EPERM for a lack of rights on our part. */
	return error_coded(0, error_from_errno("%s failed in it", name));
}

struct error *tracee_run(struct tracee *tracee, uintptr_t code, long argument, long *result)
{
	struct error *err = divert(tracee, code, 0, (const long[PROCESSOR_ARGUMENTS]){ argument });
	long unused;

	return err ? err : run_through(tracee, SYS_getppid, result, &unused);
}

uintptr_t tracee_write_text(const struct tracee *tracee, const char *text)
{
	uintptr_t address = tracee->stack - TEXT_BYTES;

	return remote_write(tracee->remote, address, text, strlen(text) + 1) ? address : 0;
}
