/* What walking a stack needs to know of the processor. All are hook-safe. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

#define PROCESSOR_FRAME_SHAPES 5

uintptr_t processor_pc(const ucontext_t *context);

/*
 * Supposes that the top frame has the given shape, and makes *caller the context of its caller.
 * Returns false unless that gives a return address in the JVM's code.
 */
bool processor_pop_frame(const ucontext_t *context, int shape, ucontext_t *caller);

/* The address in the JVM's code that a call made at `sp` returns to, or 0. */
uintptr_t processor_return_address(const ucontext_t *context, uintptr_t sp);

/* The JVM's interpreter saves its position only at calls. How far has it moved since? */
intptr_t processor_bytecodes_since_saved(const ucontext_t *context);

enum barrier { BARRIER_NONE, BARRIER_STORE_FOUND, BARRIER_STORE_UNKNOWN };

/*
 * Is the thread in the slow path of G1's write barrier? That code has no position of its own, so
 * the JVM would give it that of unrelated code. *store is a context at the store, if that is found.
 */
enum barrier processor_find_barrier(const ucontext_t *context, ucontext_t *store);
