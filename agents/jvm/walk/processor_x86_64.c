#include <pthread.h>
#include <string.h>

#include "jvm/walk/code_blobs.h"
#include "jvm/walk/code_map.h"
#include "jvm/walk/processor.h"

#define WORD sizeof(uintptr_t)
#define LARGEST_STACK ((uintptr_t)1 << 30)
#define SAVED_BYTECODE_OFFSET (8 * WORD)
#define DIRECT_CALL_SIZE 5
#define JUMP_SIZE 5
#define BRANCH_SIZE 6
#define FENCE "\xf0\x83\x44\x24\xc0\x00" /* lock addl $0, -64(%rsp) */
#define FENCE_SIZE 6
#define LONGEST_CARD_TEST 5
#define LONGEST_C1_SLOW_PATH 32
#define MOST_RUNTIME_FRAMES 16

enum condition { EQUAL = 0x84, NOT_EQUAL = 0x85 };
enum frame_shape {
	NOTHING_PUSHED,
	FRAME_POINTER_PUSHED,
	FRAME_BUILT,
	FRAME_POINTER_SET,
	IN_RUNTIME_CALL,
};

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

static const uint8_t *code_at(uintptr_t address, size_t size)
{
	return code_map_has(address) && code_map_has(address + size - 1) ? (const uint8_t *)address
									 : NULL;
}

/* For an instruction that ends in a 32-bit displacement. */
static uintptr_t target_of(const uint8_t *code, size_t size)
{
	int32_t displacement;

	memcpy(&displacement, code + size - sizeof(displacement), sizeof(displacement));
	return (uintptr_t)code + size + (uintptr_t)(intptr_t)displacement;
}

/* These two give 0 if another instruction is there. */
static uintptr_t branch_target(uintptr_t address, enum condition condition)
{
	const uint8_t *code = code_at(address, BRANCH_SIZE);

	return code && code[0] == 0x0f && code[1] == condition ? target_of(code, BRANCH_SIZE) : 0;
}

static uintptr_t jump_target(uintptr_t address)
{
	const uint8_t *code = code_at(address, JUMP_SIZE);

	return code && code[0] == 0xe9 ? target_of(code, JUMP_SIZE) : 0;
}

/*
 * C2's slow path is a fence, a test of the card, and a branch back if that is dirty. Nearly all its
 * time is the fence's, so the signal arrives at the test. Gives where the branch goes, or 0.
 */
static uintptr_t continuation_after_fence(uintptr_t pc)
{
	const uint8_t *fence = code_at(pc - FENCE_SIZE, FENCE_SIZE + LONGEST_CARD_TEST);

	if (!fence || memcmp(fence, FENCE, FENCE_SIZE) != 0)
		return 0;

	/* cmpb $0, (REGISTER), where some registers take a prefix and some a further byte. */
	const uint8_t *test = fence + FENCE_SIZE + (fence[FENCE_SIZE] == 0x41);
	size_t size = test[1] == 0x3c || test[1] == 0x7d ? 4 : 3;
	if (test[0] != 0x80 || (size == 3 && (test[1] & 0xf8) != 0x38) || test[size - 1] != 0)
		return 0;
	return branch_target((uintptr_t)test + size, EQUAL);
}

/*
 * C1's slow path ends by calling a routine and jumping back to just after the branch that led
 * there. If pc is in one, this gives the address of that branch, and otherwise 0.
 */
static uintptr_t branch_to_slow_path(uintptr_t pc)
{
	for (uintptr_t jump = pc; jump <= pc + LONGEST_C1_SLOW_PATH; jump++) {
		uintptr_t next = jump_target(jump);
		const uint8_t *call =
			next ? code_at(jump - DIRECT_CALL_SIZE, DIRECT_CALL_SIZE) : NULL;

		if (!call || call[0] != 0xe8 ||
		    !code_map_is_barrier(target_of(call, DIRECT_CALL_SIZE)))
			continue;

		uintptr_t start = branch_target(next - BRANCH_SIZE, NOT_EQUAL);
		return start && start <= pc ? next - BRANCH_SIZE : 0;
	}
	return 0;
}

// NOLINTEND(performance-no-int-to-ptr)

uintptr_t processor_pc(const ucontext_t *context)
{
	return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
}

uintptr_t processor_return_address(const ucontext_t *context, uintptr_t sp)
{
	uintptr_t pc;

	return read_stack(context, sp - WORD, &pc) && is_return_address(pc) ? pc : 0;
}

static bool is_in_java_method(uintptr_t pc)
{
	struct code_blob blob;

	return code_map_is_interpreter(pc) || (code_blob_find(pc, &blob) && !blob.is_unmarked);
}

/* The JVM's C++ and C1's stubs keep frame pointers. Gives the last of their frames, or 0. */
static uintptr_t outermost_runtime_frame(const ucontext_t *context)
{
	uintptr_t fp = (uintptr_t)context->uc_mcontext.gregs[REG_RBP], pc, next;

	if (is_in_java_method(processor_pc(context)))
		return 0;
	for (int i = 0; i < MOST_RUNTIME_FRAMES && read_stack(context, fp + WORD, &pc); i++) {
		if (is_in_java_method(pc))
			return i ? fp : 0;
		if (!read_stack(context, fp, &next) || next <= fp)
			break;
		fp = next;
	}
	return 0;
}

/* Where a frame of this shape has its caller's frame pointer, just below the return address. */
static uintptr_t link_of(const ucontext_t *context, enum frame_shape shape)
{
	uintptr_t sp = (uintptr_t)context->uc_mcontext.gregs[REG_RSP];
	struct code_blob blob;

	switch (shape) {
	case NOTHING_PUSHED:
		return sp - WORD;
	case FRAME_POINTER_PUSHED:
		return sp;
	case FRAME_BUILT:
		return code_blob_find(processor_pc(context), &blob) && blob.frame_bytes > 2 * WORD
			       ? sp + blob.frame_bytes - 2 * WORD
			       : 0;
	case FRAME_POINTER_SET:
		return (uintptr_t)context->uc_mcontext.gregs[REG_RBP];
	case IN_RUNTIME_CALL:
		return outermost_runtime_frame(context);
	}
	return 0;
}

/*
 * The interpreter puts its locals between a compiled caller's frame and the return address. It gets
 * the caller's stack pointer in r13, and pushes that first into its own frame.
 */
static uintptr_t sp_before_interpreter(const ucontext_t *context, uintptr_t link)
{
	uintptr_t sp, unused;

	if (!read_stack(context, link - WORD, &sp))
		sp = (uintptr_t)context->uc_mcontext.gregs[REG_R13];
	return sp > link && read_stack(context, sp, &unused) ? sp : 0;
}

bool processor_pop_frame(const ucontext_t *context, int shape, ucontext_t *caller)
{
	uintptr_t fp = (uintptr_t)context->uc_mcontext.gregs[REG_RBP];
	uintptr_t link = link_of(context, (enum frame_shape)shape), sp = link + 2 * WORD;
	uintptr_t pc = processor_return_address(context, sp);

	if (!link || !pc || (shape != NOTHING_PUSHED && !read_stack(context, link, &fp)))
		return false;
	if (code_map_is_interpreter(processor_pc(context)) && !code_map_is_interpreter(pc))
		sp = sp_before_interpreter(context, link);
	if (!sp)
		return false;
	*caller = (ucontext_t){ .uc_mcontext = context->uc_mcontext };
	/* Inside the call, since the next instruction may be another line's. */
	caller->uc_mcontext.gregs[REG_RIP] = (greg_t)pc - 1;
	caller->uc_mcontext.gregs[REG_RSP] = (greg_t)sp;
	caller->uc_mcontext.gregs[REG_RBP] = (greg_t)fp;
	return true;
}

static enum barrier found_store(const ucontext_t *context, uintptr_t branch, ucontext_t *store)
{
	*store = (ucontext_t){ .uc_mcontext = context->uc_mcontext };
	store->uc_mcontext.gregs[REG_RIP] = (greg_t)branch;
	return BARRIER_STORE_FOUND;
}

static enum barrier leave_barrier_routine(const ucontext_t *context, ucontext_t *store)
{
	for (int shape = 0; shape < PROCESSOR_FRAME_SHAPES; shape++) {
		uintptr_t branch = processor_pop_frame(context, shape, store)
					   ? branch_to_slow_path(processor_pc(store))
					   : 0;

		if (branch) {
			store->uc_mcontext.gregs[REG_RIP] = (greg_t)branch;
			return BARRIER_STORE_FOUND;
		}
	}
	return BARRIER_STORE_UNKNOWN;
}

enum barrier processor_find_barrier(const ucontext_t *context, ucontext_t *store)
{
	uintptr_t pc = processor_pc(context);

	if (!code_map_has(pc) || code_map_is_interpreter(pc))
		return BARRIER_NONE;
	if (code_map_is_barrier(pc))
		return leave_barrier_routine(context, store);

	uintptr_t branch = branch_to_slow_path(pc), next = continuation_after_fence(pc);
	if (branch)
		return found_store(context, branch, store);
	if (!next)
		return BARRIER_NONE;
	/* On JDK 25 the branch to C2's slow path comes just before, with the store's line. */
	if (branch_target(next - BRANCH_SIZE, NOT_EQUAL) == pc - FENCE_SIZE)
		return found_store(context, next - BRANCH_SIZE, store);
	return BARRIER_STORE_UNKNOWN;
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
