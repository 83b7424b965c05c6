/* Samples of CPU time and of allocations, and the stack that met each pause. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "ruby/ruby_api.h"
#include "wire/records.h"
#include "wire/request.h"

/* At a safe point. It takes only what is asked for, which may be nothing. */
void sampling_start(const struct agent_request *asked);
void sampling_stop(void);
/* Stops with a note, after an exception in the job. */
void sampling_give_up(void);
/* From the job: names and sends what is waiting. */
void sampling_flush(void);

/* Hook-safe. */
void sampling_on_pause_begin(int64_t monotonic_ns);
void sampling_on_pause_end(int64_t monotonic_ns, bool counts);
/*
 * Hook-safe, with the VM lock. `count` samples stand for so many objects; `klass` is as in struct
 * pending_allocation. Returns the depth of the stack.
 */
int sampling_take_objects(int64_t objects, uint16_t count, VALUE klass);
/* Hook-safe, inside malloc on any thread. It too returns the depth. */
int sampling_take_bytes(int64_t bytes, struct wire_block block);
/* Async-signal-safe. */
void sampling_on_fork_in_child(void);
