/* Ruby's own view of its collector. All but gc_counters_init are hook-safe. */
#pragma once

#include <stdbool.h>

#include "wire/ruby_agent.h"

/* Returns false if this collector lacks a counter that we cannot do without. */
bool gc_counters_init(void);

void gc_counters_read_state(struct wire_gc_event *event);
/* At the start of a collection: a set of wire_clue. */
uint8_t gc_counters_read_clues(int program_errno);
void gc_counters_read_heap(struct wire_heap *heap);

/*
 * The account is how far GC.stat's counters have moved for one heap. The recorder checks the hooks
 * against it. This starts it anew, for the current Ractor's heap.
 */
void gc_account_start(void);
bool gc_account_is_of_current_heap(void);
/* Describes the heap as it was at that start. */
void gc_account_describe(struct wire_hello *hello);
void gc_account_post(void);
/* From the agent's exit handler. */
void gc_account_post_at_exit(bool is_last_handler);
