/* Gets classes and their compiled code ready to be sampled. */
#pragma once

#include <jvmti.h>
#include <stdbool.h>

/* A stack walk cannot make method ids, so they are made ahead. */
void JNICALL classes_on_prepare(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jclass class);
void classes_prepare_loaded(jvmtiEnv *jvmti);

/* While this event is on, the compilers record a line for every instruction. */
void JNICALL classes_on_compiled(jvmtiEnv *jvmti, jmethodID method, jint size, const void *start,
				 jint map_length, const jvmtiAddrLocationMap *map,
				 const void *details);
/* Has the code from before that event compiled again. Returns false if some of it stays. */
bool classes_recompile(jvmtiEnv *jvmti, JNIEnv *jni);
