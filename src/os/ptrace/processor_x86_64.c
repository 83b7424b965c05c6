#include <cpuid.h>
#include <elf.h>
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <ucontext.h>

#include "os/ptrace/processor.h"

#define RED_ZONE 128
#define SYSCALL_LENGTH 2
#define DIRECTION_FLAG 0x400

/* The kernel's own codes for a call that is to start again. A program never sees them. */
#define ERESTARTSYS 512
#define ERESTARTNOHAND 514
#define ERESTART_RESTARTBLOCK 516

/* The layout of an XSAVE area. */
#define XSAVE_SOFTWARE_BYTES 464
#define XSAVE_HEADER 512
#define XSAVE_SMALLEST 576
#define XSAVE_LEGACY_FEATURES 3
#define XSAVE_CPUID_LEAF 0xd

const struct code_pattern processor_syscall_code = { "\x0f\x05\xc3", 3 };
const struct code_pattern processor_sigreturn_code = { "\x48\xc7\xc0\x0f\0\0\0\x0f\x05", 9 };

bool processor_save(pid_t thread, struct thread_state *state)
{
	struct iovec vectors = { state->vectors, sizeof(state->vectors) - sizeof(uint64_t) };

	if (ptrace(PTRACE_GETREGS, thread, NULL, &state->registers) != 0 ||
	    ptrace(PTRACE_GETREGSET, thread, NT_X86_XSTATE, &vectors) != 0)
		return false;
	state->vector_size = vectors.iov_len;
	return true;
}

bool processor_restore(pid_t thread, const struct thread_state *state)
{
	struct iovec vectors = { (void *)state->vectors, state->vector_size };

	return ptrace(PTRACE_SETREGSET, thread, NT_X86_XSTATE, &vectors) == 0 &&
	       ptrace(PTRACE_SETREGS, thread, NULL, &state->registers) == 0;
}

uintptr_t processor_stack_pointer(const struct thread_state *state)
{
	return state->registers.rsp;
}

uintptr_t processor_thread_pointer(const struct thread_state *state)
{
	return state->registers.fs_base;
}

bool processor_is_in_syscall(const struct thread_state *state)
{
	long result = -(long)state->registers.rax;

	return (long)state->registers.orig_rax >= 0 && result >= ERESTARTSYS &&
	       result <= ERESTART_RESTARTBLOCK;
}

void processor_restart_interrupted_call(struct thread_state *state)
{
	long number = (long)state->registers.orig_rax;

	/* close and connect take effect even when interrupted, so they must not be repeated. */
	if (number >= 0 && number != SYS_close && number != SYS_connect &&
	    (long)state->registers.rax == -EINTR)
		state->registers.rax = (unsigned long long)-ERESTARTNOHAND;
}

/* The kernel refuses an area larger than the thread's own, so it ends with the last part in use. */
static size_t label_vectors(uint8_t *area)
{
	struct _fpx_sw_bytes label = { .magic1 = FP_XSTATE_MAGIC1, .xstate_size = XSAVE_SMALLEST };
	uint32_t end_mark = FP_XSTATE_MAGIC2;

	memcpy(&label.xstate_bv, area + XSAVE_HEADER, sizeof(label.xstate_bv));
	for (unsigned feature = 2; feature < 63; feature++) {
		unsigned size, offset, unused;

		if (label.xstate_bv >> feature & 1 &&
		    __get_cpuid_count(XSAVE_CPUID_LEAF, feature, &size, &offset, &unused,
				      &unused) &&
		    offset + size > label.xstate_size)
			label.xstate_size = offset + size;
	}
	label.xstate_bv |= XSAVE_LEGACY_FEATURES;
	label.extended_size = label.xstate_size + sizeof(end_mark);
	memcpy(area + XSAVE_SOFTWARE_BYTES, &label, sizeof(label));
	memcpy(area + label.xstate_size, &end_mark, sizeof(end_mark));
	return label.extended_size;
}

static void describe_registers(const struct thread_state *state, greg_t *out)
{
	const struct user_regs_struct *in = &state->registers;
	bool restart = processor_is_in_syscall(state);
	const unsigned long long values[NGREG] = {
		[REG_R8] = in->r8,
		[REG_R9] = in->r9,
		[REG_R10] = in->r10,
		[REG_R11] = in->r11,
		[REG_R12] = in->r12,
		[REG_R13] = in->r13,
		[REG_R14] = in->r14,
		[REG_R15] = in->r15,
		[REG_RDI] = in->rdi,
		[REG_RSI] = in->rsi,
		[REG_RBP] = in->rbp,
		[REG_RBX] = in->rbx,
		[REG_RDX] = in->rdx,
		[REG_RCX] = in->rcx,
		[REG_RSP] = in->rsp,
		[REG_RAX] = restart ? in->orig_rax : in->rax,
		[REG_RIP] = in->rip - (restart ? SYSCALL_LENGTH : 0),
		[REG_EFL] = in->eflags,
		[REG_CSGSFS] = in->cs | in->ss << 48,
	};

	memcpy(out, values, sizeof(values));
}

bool processor_write_signal_frame(const struct remote *remote, const struct thread_state *state,
				  uintptr_t sigreturn_code, uintptr_t *stack)
{
	struct thread_state copy = *state;
	size_t vector_size = label_vectors(copy.vectors);
	uintptr_t vectors = (state->registers.rsp - RED_ZONE - vector_size) & ~(uintptr_t)63;
	struct {
		uintptr_t return_address;
		ucontext_t context;
	} frame = { .return_address = sigreturn_code };

	/* rt_sigreturn ignores invalid flags, and so leaves the alternate signal stack as it is. */
	frame.context.uc_stack.ss_flags = SS_ONSTACK | SS_DISABLE;
	frame.context.uc_mcontext.fpregs = (fpregset_t)vectors;
	describe_registers(state, frame.context.uc_mcontext.gregs);
	memcpy(&frame.context.uc_sigmask, &state->signal_mask, sizeof(state->signal_mask));

	*stack = ((vectors - sizeof(frame)) & ~(uintptr_t)15) - sizeof(frame.return_address);
	return remote_write(remote, vectors, copy.vectors, vector_size) &&
	       remote_write(remote, *stack, &frame, sizeof(frame));
}

bool processor_set_call(pid_t thread, const struct thread_state *state, uintptr_t code,
			uintptr_t stack, long number, const long *arguments)
{
	struct user_regs_struct registers = state->registers;
	unsigned long long *const slots[PROCESSOR_ARGUMENTS] = {
		&registers.rdi, &registers.rsi, &registers.rdx,
		&registers.r10, &registers.r8,  &registers.r9,
	};

	for (size_t i = 0; i < PROCESSOR_ARGUMENTS; i++)
		*slots[i] = (unsigned long long)arguments[i];
	registers.rip = code;
	registers.rsp = stack;
	registers.rax = (unsigned long long)number;
	registers.orig_rax = (unsigned long long)-1; /* Nothing to start again. */
	registers.eflags &= ~(unsigned long long)DIRECTION_FLAG;
	return ptrace(PTRACE_SETREGS, thread, NULL, &registers) == 0;
}
