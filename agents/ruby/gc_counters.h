/* Ruby's own view of its collector. All but the init and start functions are hook-safe. */
#pragma once

#include <stdbool.h>

#include "wire/records.h"

/* Returns false if this collector lacks a counter that we cannot do without. */
bool gc_counters_init(void);

void gc_counters_read_state(struct wire_gc_event *event);
void gc_counters_read_heap(struct wire_heap *heap);

int64_t gc_counters_compactions(void);

/* Makes now the zero of the account, and describes the heap in *hello. */
void gc_account_start(struct wire_hello *hello);
void gc_account_post(void);
/* Sets a wire_account_flag in every later post. */
void gc_account_flag(enum wire_account_flag flag);

/* Not hook-safe: it calls GC.total_time for the nanoseconds. */
void gc_account_post_exact(void);
