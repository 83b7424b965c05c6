/* Walks the stack of a sampled thread, and keeps it until the agent's thread can name it. */
#pragma once

#include <jvmti.h>

#include "common/profile.h"
#include "jvm/jruby/interpreter.h"

/* As AsyncGetCallTrace has it. */
struct java_frame {
	jint bytecode_index; /* Negative in a native method, and at a method's entry. */
	jmethodID method;
};

struct walk {
	struct wire_sample head;
	bool is_allocation;
	struct wire_allocation allocation;
	JNIEnv *env;
	uintptr_t pc; /* Where the walk began. */
	bool in_barrier; /* In G1's write barrier, where the JVM's line may be wrong. */
	size_t depth, interpreted_count;
	struct java_frame frames[WIRE_MOST_DEPTH];
	struct interpreted_call interpreted[MOST_INTERPRETED_CALLS];
};

/* Returns false if this JVM cannot be walked. `retry` allows further tries after a failed walk. */
bool walker_init(bool retry);
/* A sampler_handler. */
void walker_on_sample(void *ucontext, struct sample_weight weight);
/* In the JVM's callback, on the thread that allocated. */
void walker_on_allocation(jvmtiEnv *jvmti, JNIEnv *jni, const struct wire_allocation *what);

/* Hands over each finished walk. For one thread at a time. */
void walker_drain(void (*take)(struct walk *walk, void *context), void *context);
