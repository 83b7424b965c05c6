/* Tells a signal handler which Java thread it is on, without calling the JVM. */
#pragma once

#include <jvmti.h>
#include <stddef.h>

/* Takes in the threads that are running already. The events for the next two must be on first. */
void threads_adopt(jvmtiEnv *jvmti, JNIEnv *jni);
void threads_add_current(JNIEnv *jni);
void threads_forget_current(JNIEnv *jni);

/* Hook-safe. NULL on a thread that runs no Java. */
JNIEnv *threads_current_env(void);
/* Where the JNIEnv lies in HotSpot's thread object. 0 if that is unknown. */
ptrdiff_t threads_env_offset(void);
