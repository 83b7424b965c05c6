/* The hooks on Ruby's five internal GC events. Call these at a safe point. */
#pragma once

#include <stdbool.h>

/* Prepares what lasts as long as the VM. Call it once. */
void gc_hooks_init(void);

void gc_hooks_install(void);
/* Where Ractors collect side by side, the hooks stay in and idle. */
void gc_hooks_remove(void);
/* After the last exit handler Ruby takes all hooks out, without stopping the Ractors. This does. */
void gc_hooks_prepare_for_exit(void);

/* In a forked child; async-signal-safe. The first few events then wait for the child's ring. */
void gc_hooks_keep_early_events(bool wanted);
void gc_hooks_send_early_events(void);
