/*
 * Tells the recorder of each Ractor, from Ruby 4.0, and brings the GC hooks to its heap, from 4.1.
 *
 * Hooks belong to the VM, but a heap calls them only after its own Ractor has changed some hook.
 * So each Ractor is sent the agent's job before it runs any code, and there adds and removes a hook
 * for no event. Ruby stops the other Ractors for that, once.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* At a safe point, once. */
void ractor_heaps_init(void);

/*
 * At a safe point, once the GC hooks and the thread hook are in: sends the job to the Ractors that
 * are there already. Returns true if it found any other than this one.
 */
bool ractor_heaps_start(void);

/* In the job, on every Ractor that runs it. It may raise NoMemoryError. */
void ractor_heaps_hook_current(void);

/* The rest are hook-safe. */

/* Each Ractor has a heap, and may be inside a hook at any time. */
bool ractor_heaps_are_local(void);
/* The hooks reach the heap of every Ractor. */
bool ractor_heaps_are_all_hooked(void);

/* As `ractor` and `heap` in struct wire_gc_event. */
uint32_t ractor_current_id(void);
uint32_t ractor_current_heap(void);

/* Call it on a thread that is about to run Ruby code. */
void ractor_heaps_notice_thread(void);
