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

/* Looks up the context of this thread anew, for later reads. It runs none of JRuby's code. */
void interpreter_find_context(jvmtiEnv *jvmti, JNIEnv *jni, JNIEnv *wanted);
void interpreter_forget_current(JNIEnv *jni);
/* Call it when sampling has stopped. */
void interpreter_forget(JNIEnv *jni);
