/* Keeps the collector's pauses and a signal handler's reading of the heap apart. */
#pragma once

#include <jvmti.h>
#include <stdbool.h>

void JNICALL pauses_on_start(jvmtiEnv *jvmti);
void JNICALL pauses_on_end(jvmtiEnv *jvmti);

/* Hook-safe. If pauses_hold returns true, none starts until pauses_let_go. It never waits. */
bool pauses_hold(void);
void pauses_let_go(void);
bool pauses_in_progress(void);
