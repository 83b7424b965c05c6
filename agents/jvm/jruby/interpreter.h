/* The position of Ruby code that JRuby interprets, which only its ThreadContext knows. */
#pragma once

#include <jvmti.h>
#include <stddef.h>

#define MOST_INTERPRETED_CALLS 128

struct interpreted_call {
	int line;
	char method[92], file[416];
};

/* Hook-safe. Gives the calls of the calling thread that it could read, the innermost first. */
size_t interpreter_read(JNIEnv *env, struct interpreted_call calls[MOST_INTERPRETED_CALLS]);

/* Call it when a read gave nothing for an interpreted stack. It searches once a second at most. */
void interpreter_find_runtimes(jvmtiEnv *jvmti, JNIEnv *jni);
