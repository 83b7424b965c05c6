/* `record --allocations`: the JVM's own samples of new objects, and which of them stay live. */
#pragma once

#include <jvmti.h>

/* Says in a note if it cannot. */
void allocations_start(jvmtiEnv *jvmti);
/* On the agent's thread, after it has sent the waiting stacks. */
void allocations_refresh(JNIEnv *jni);
/* Afterwards no sample is being taken. Send the waiting stacks, then call allocations_finish. */
void allocations_stop(jvmtiEnv *jvmti);
void allocations_finish(JNIEnv *jni);

void JNICALL allocations_on_sample(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jobject object,
				   jclass class, jlong size);
