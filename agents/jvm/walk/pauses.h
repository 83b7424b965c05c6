/* Keeps the collector's pauses and a signal handler's reading of the heap apart. */
#pragma once

#include <jvmti.h>
#include <stdbool.h>

/* Hook-safe. The first waits until no handler holds pauses off, for 100 ms at most. */
void JNICALL pauses_on_start(jvmtiEnv *jvmti);
void JNICALL pauses_on_end(jvmtiEnv *jvmti);

/* Hook-safe, and none of these waits. If pauses_hold returns true, call pauses_let_go. */
bool pauses_hold(unsigned *hold);
/* False once a pause has stopped waiting for this hold: objects may have moved since. */
bool pauses_still_held(unsigned hold);
void pauses_let_go(void);
bool pauses_in_progress(void);
/* The number of pauses that have ended. */
unsigned pauses_count(void);
