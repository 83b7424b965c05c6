#include <pthread.h>

#include "jvm/code_map.h"
#include "jvm/processor.h"

#define WORD sizeof(uintptr_t)
#define LARGEST_STACK ((uintptr_t)1 << 30)
#define SAVED_BYTECODE_OFFSET (8 * WORD)
#define DIRECT_CALL_SIZE 5

enum frame_shape { NOTHING_PUSHED, FRAME_POINTER_PUSHED, FRAME_POINTER_SET };

// NOLINTBEGIN(performance-no-int-to-ptr)

/* glibc puts a thread's descriptor at the top of its stack. The first thread's is elsewhere. */
static bool read_stack(const ucontext_t *context, uintptr_t address, uintptr_t *word)
{
	uintptr_t bottom = (uintptr_t)context->uc_mcontext.gregs[REG_RSP];
	uintptr_t top = (uintptr_t)pthread_self();

	if (top - bottom > LARGEST_STACK || address < bottom || address >= top || address % WORD)
		return false;
	*word = *(const uintptr_t *)address;
	return true;
}

static bool is_return_address(uintptr_t address)
{
	const uint8_t *next = (const uint8_t *)address;

	if (!code_map_has(address) || !code_map_has(address - DIRECT_CALL_SIZE))
		return false;
	/* The interpreter pushes and jumps. Compiled code calls directly or by register. */
	return code_map_is_interpreter(address) || next[-DIRECT_CALL_SIZE] == 0xe8 ||
	       (next[-2] == 0xff && (next[-1] & 0xf8) == 0xd0);
}

// NOLINTEND(performance-no-int-to-ptr)

uintptr_t processor_pc(const ucontext_t *context)
{
	return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
}

bool processor_pop_frame(const ucontext_t *context, int shape, ucontext_t *caller)
{
	uintptr_t fp = (uintptr_t)context->uc_mcontext.gregs[REG_RBP], pc;
	uintptr_t sp =
		shape == FRAME_POINTER_SET ? fp : (uintptr_t)context->uc_mcontext.gregs[REG_RSP];

	if (shape != NOTHING_PUSHED) {
		if (!read_stack(context, sp, &fp))
			return false;
		sp += WORD;
	}
	if (!read_stack(context, sp, &pc) || !is_return_address(pc))
		return false;
	*caller = (ucontext_t){ .uc_mcontext = context->uc_mcontext };
	/* Inside the call, since the next instruction may be another line's. */
	caller->uc_mcontext.gregs[REG_RIP] = (greg_t)pc - 1;
	caller->uc_mcontext.gregs[REG_RSP] = (greg_t)sp + (greg_t)WORD;
	caller->uc_mcontext.gregs[REG_RBP] = (greg_t)fp;
	return true;
}

intptr_t processor_bytecodes_since_saved(const ucontext_t *context)
{
	const greg_t *registers = context->uc_mcontext.gregs;
	uintptr_t saved;

	if (!code_map_is_interpreter(processor_pc(context)) ||
	    !read_stack(context, (uintptr_t)registers[REG_RBP] - SAVED_BYTECODE_OFFSET, &saved))
		return 0;
	return (intptr_t)((uintptr_t)registers[REG_R13] - saved);
}
