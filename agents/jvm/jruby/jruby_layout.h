/* Where a signal handler finds JRuby's ThreadContext in the heap, and the fields that it reads. */
#pragma once

#include <jvmti.h>
#include <stdbool.h>
#include <stdint.h>

#define MOST_RUNTIMES 64

struct jruby_layout {
	const uintptr_t *heap_base; /* Often 0, so not a pointer to add to. */
	const int *shift;
	/* From a JNIEnv to HotSpot's handle of the thread that runs there, which may be virtual. */
	jlong current_thread;
	jlong array_start, string_bytes, string_coder;
	jlong thread_locals, table, entry_value, referent;
	jlong backtrace, backtrace_index, method, filename, line;
};

/* A runtime is known by its ThreadService: the ThreadLocal that leads to a thread's context. */
struct jruby_runtimes {
	struct jruby_layout layout;
	jweak services[MOST_RUNTIMES];
	_Atomic size_t count; /* It only grows, and is raised after the rest is written. */
};

/* Adds the runtimes that some thread has entered. It runs none of JRuby's code. */
void jruby_runtimes_search(jvmtiEnv *jvmti, JNIEnv *jni, struct jruby_runtimes *runtimes);
