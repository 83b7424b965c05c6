/* For -agentpath:...=file=OUT: a `pausewatch record -p` that the JVM starts for itself. */
#pragma once

#include <stdbool.h>

/* `rate` may be NULL. If it fails, it says why on standard error. */
bool own_recorder_start(const char *file, const char *rate, bool allocations);
/* Waits up to that long for it to end. True if it has, or never ran. */
bool own_recorder_has_ended(int wait_ms);
/* Returns once the recording is complete. */
void own_recorder_finish(void);
