/*
 * A thread that calls from Java into the JVM leaves an anchor, which tells where its last Java
 * frame is. AsyncGetCallTrace starts there, and otherwise from the registers. It gives up:
 *
 * - on an anchor without a pc, which the JVM fills in only when it needs it. We fill it in as the
 *   JVM would. No other thread reads it, since a thread completes it before it can be stopped.
 * - on an anchor in one of C1's stubs, which do not tell where their frame is complete. It is
 *   complete where the stub has called the JVM, so we mark that place. The anchor is never moved,
 *   since a collector may be reading it.
 * - in a stub, or in a frame that is half built. We start from the caller, in a copy of the
 *   registers.
 *
 * Both changes to the JVM are undone before the signal handler returns.
 */
#include "jvm/walk/call_trace.h"

#include <dlfcn.h>

#include "jvm/walk/code_blobs.h"
#include "jvm/walk/processor.h"
#include "jvm/walk/threads.h"
#include "jvm/walk/vm_structs.h"

enum {
	UNKNOWN_OUTSIDE_JAVA = -3,
	UNWALKABLE_OUTSIDE_JAVA = -4,
	UNKNOWN_IN_JAVA = -5,
	UNWALKABLE_IN_JAVA = -6,
};

static void (*get_call_trace)(struct call_trace *trace, jint most_depth, void *ucontext);
static struct {
	bool known;
	struct vm_field in_thread, sp, pc;
} anchor;

bool call_trace_init(void)
{
	get_call_trace = dlsym(RTLD_DEFAULT, "AsyncGetCallTrace");
	anchor.known = vm_field_find("JavaThread", "_anchor", &anchor.in_thread) &&
		       vm_field_find("JavaFrameAnchor", "_last_Java_sp", &anchor.sp) &&
		       vm_field_find("JavaFrameAnchor", "_last_Java_pc", &anchor.pc);
	code_blobs_init();
	return get_call_trace != NULL;
}

void call_trace_take(struct call_trace *trace, ucontext_t *context)
{
	get_call_trace(trace, WIRE_MOST_DEPTH, context);
}

static volatile uintptr_t *anchor_field(JNIEnv *env, const struct vm_field *field)
{
	char *thread = (char *)env - threads_env_offset();

	return (volatile uintptr_t *)(thread + anchor.in_thread.offset + field->offset);
}

static void retry_through_stub(struct call_trace *trace, ucontext_t *context, uintptr_t pc)
{
	struct code_blob stub;

	if (!code_blob_find(pc, &stub) || !code_blob_mark(&stub, pc))
		return;
	call_trace_take(trace, context);
	code_blob_unmark(&stub);
}

static void retry_with_whole_anchor(struct call_trace *trace, ucontext_t *context, uintptr_t sp)
{
	volatile uintptr_t *pc = anchor_field(trace->env, &anchor.pc);
	uintptr_t found = processor_return_address(context, sp);

	if (!found)
		return;
	*pc = found;
	call_trace_take(trace, context);
	if (trace->depth == UNWALKABLE_OUTSIDE_JAVA)
		retry_through_stub(trace, context, found);
	*pc = 0;
}

static void retry_from_caller(struct call_trace *trace, const ucontext_t *context, uintptr_t *pc)
{
	ucontext_t caller;

	for (int shape = 0; shape < PROCESSOR_FRAME_SHAPES && trace->depth <= 0; shape++) {
		if (!processor_pop_frame(context, shape, &caller))
			continue;
		*pc = processor_pc(&caller);
		call_trace_take(trace, &caller);
	}
	/* The thread is in Java, so it has frames. */
	if (!trace->depth)
		trace->depth = UNKNOWN_IN_JAVA;
}

void call_trace_recover(struct call_trace *trace, ucontext_t *context, uintptr_t *pc)
{
	bool in_java = trace->depth == UNKNOWN_IN_JAVA || trace->depth == UNWALKABLE_IN_JAVA;
	bool can_read = anchor.known && threads_env_offset();
	uintptr_t last_sp = can_read ? *anchor_field(trace->env, &anchor.sp) : 0;
	uintptr_t last_pc = last_sp ? *anchor_field(trace->env, &anchor.pc) : 0;

	if (last_pc && (in_java || trace->depth == UNWALKABLE_OUTSIDE_JAVA))
		retry_through_stub(trace, context, last_pc);
	else if (in_java)
		retry_from_caller(trace, context, pc);
	else if (trace->depth == UNKNOWN_OUTSIDE_JAVA && last_sp && !last_pc)
		retry_with_whole_anchor(trace, context, last_sp);
	else if (trace->depth == UNKNOWN_OUTSIDE_JAVA && can_read && !last_sp)
		trace->depth = 0; /* No Java called this code, as on the agent's own thread. */
}
