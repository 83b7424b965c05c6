/* Samples the collector's own C functions while a pause lasts. */
#pragma once

#include "wire/ruby_agent.h"

/* At a safe point, and after sampling_start, whose clocks it shares. A rate of 0 is off. */
void native_start(unsigned hz);
void native_stop(void);
/* From the postponed job. */
void native_refresh(void);

/* Hook-safe. Call it on the collecting thread, before the event goes into the ring. */
void native_on_gc_event(enum wire_type type, const struct wire_gc_event *event);

/* Async-signal-safe. */
void native_on_fork_in_child(void);
