/* The Ruby stack of the calling thread. */
#pragma once

#include <stdbool.h>

#include "ruby/ruby_api.h"

#define STACK_MOST_FRAMES 512

/* The innermost frame comes first. A C function has the line 0. */
struct ruby_stack {
	int depth;
	VALUE frames[STACK_MOST_FRAMES];
	int lines[STACK_MOST_FRAMES];
};

/* At a safe point, or in a GC hook. */
void stack_walk(struct ruby_stack *stack);

/* At a safe point: while it is on, a fault in stack_walk_interrupted does no harm. */
void stack_walk_guard(bool on);

/* Hook-safe. Call it before objects move. It waits up to 100 ms for a walk to end. */
void stack_walk_let_finish(void);

/*
 * In a signal handler, on a thread that is not in a blocking call. The signal may have come while a
 * frame was half pushed, so a fault gives false, and the innermost frame may be a stale one.
 */
bool stack_walk_interrupted(struct ruby_stack *stack);

/* Inside a function that Ruby has called, such as malloc. A fault gives false, as above. */
bool stack_walk_in_call(struct ruby_stack *stack);

bool stack_equals(const struct ruby_stack *a, const struct ruby_stack *b);
