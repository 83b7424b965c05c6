/* Samples of CPU time, and the stack that triggered each pause. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* At a safe point. A rate of 0 turns it off. */
void sampling_start(unsigned hz);
void sampling_stop(void);
/* Stops with a note, after an exception in the job. */
void sampling_give_up(void);
/* From the job: names and sends what is waiting. */
void sampling_flush(void);

/* Hook-safe. */
void sampling_on_pause_begin(int64_t monotonic_ns);
void sampling_on_pause_end(int64_t monotonic_ns, bool counts);
/* Async-signal-safe. */
void sampling_on_fork_in_child(void);
