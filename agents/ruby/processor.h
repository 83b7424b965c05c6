/* What the agent reads of the processor's registers. All of it is async-signal-safe. */
#pragma once

#include <stdbool.h>
#include <string.h>
#include <ucontext.h>

#include "wire/native.h"

#if defined(__x86_64__)

#define GENERAL_PROTECTION_FAULT 13

static inline struct wire_registers processor_registers(const ucontext_t *context)
{
	const greg_t *registers = context->uc_mcontext.gregs;

	return (struct wire_registers){ (uint64_t)registers[REG_RIP], (uint64_t)registers[REG_RSP],
					(uint64_t)registers[REG_RBP] };
}

/*
 * Registers from which the current stack can be unwound. Here they are those of the caller, whose
 * frame pointer and return address begin the current frame.
 */
static inline __attribute__((always_inline)) struct wire_registers processor_current_registers(void)
{
	const uint64_t *frame = __builtin_frame_address(0);

	return (struct wire_registers){ frame[1], (uintptr_t)(frame + 2), frame[0] };
}

/* Copies the link register, where the processor has one, and returns its size. */
static inline size_t processor_copy_link_register(const ucontext_t *, char *)
{
	return 0;
}

/* The program made this fault itself, although its code is SI_KERNEL. */
static inline bool processor_is_protection_fault(const ucontext_t *context)
{
	return context->uc_mcontext.gregs[REG_TRAPNO] == GENERAL_PROTECTION_FAULT;
}

#elif defined(__aarch64__)

enum { FRAME_POINTER = 29, LINK_REGISTER = 30 };

static inline struct wire_registers processor_registers(const ucontext_t *context)
{
	const mcontext_t *registers = &context->uc_mcontext;

	return (struct wire_registers){ registers->pc, registers->sp,
					registers->regs[FRAME_POINTER] };
}

/* The frame pointer does not tell where a frame ends, so these are the current function's own. */
static inline __attribute__((always_inline)) struct wire_registers processor_current_registers(void)
{
	struct wire_registers own;

	__asm__ volatile("mov %2, x29; mov %1, sp; adr %0, ."
			 : "=r"(own.instruction), "=r"(own.stack), "=r"(own.frame)
			 :
			 : "memory");
	return own;
}

static inline size_t processor_copy_link_register(const ucontext_t *context, char *out)
{
	memcpy(out, &context->uc_mcontext.regs[LINK_REGISTER], sizeof(uint64_t));
	return sizeof(uint64_t);
}

/* Every fault of the program's own has a code that names its cause. */
static inline bool processor_is_protection_fault(const ucontext_t *)
{
	return false;
}

#endif
