/* Turns the JVM's stacks into the program's, Java or Ruby, and sends them. */
#pragma once

#include <jvmti.h>

void stacks_send_waiting(jvmtiEnv *jvmti, JNIEnv *jni);
/* Drops all that was learnt for one recorder. */
void stacks_forget(jvmtiEnv *jvmti);
