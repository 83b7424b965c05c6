/* Calls AsyncGetCallTrace, and tries again where it gives up on a stack that can be walked. */
#pragma once

#include <ucontext.h>

#include "jvm/walk/walker.h"

/* As AsyncGetCallTrace has it. */
struct call_trace {
	JNIEnv *env;
	jint depth; /* Or an error, below 0. */
	struct java_frame *frames;
};

/* Returns false if this JVM has no AsyncGetCallTrace. */
bool call_trace_init(void);

/* Both are hook-safe, and walk the calling thread. */
void call_trace_take(struct call_trace *trace, ucontext_t *context);
/* After an error. If it walks from a caller of `context`, it sets *pc to where that is. */
void call_trace_recover(struct call_trace *trace, ucontext_t *context, uintptr_t *pc);
