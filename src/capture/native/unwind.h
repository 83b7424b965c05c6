/* Finds the calls in a copy of a stack. */
#pragma once

#include "base/cursor.h"
#include "capture/native/code_map.h"
#include "wire/native.h"

#define UNWIND_MOST_CALLS 96

struct native_call {
	uint64_t instruction; /* In a caller: inside the call, and not the one after it. */
	uint64_t stack;
};

/* The innermost first. */
struct native_calls {
	size_t count;
	struct native_call calls[UNWIND_MOST_CALLS];
};

/* As many calls as the bytes hold. The registers are those of a function that a call returns to. */
void unwind_entry(struct code_map *map, struct wire_registers registers, struct cursor stack,
		  struct native_calls *entry);

/*
 * The calls made since the entry, by a thread that a signal interrupted. False if they do not lead
 * back to the entry; they are then the innermost ones, and at least one. On a processor with a
 * link register, the bytes begin with that.
 */
bool unwind_sample(struct code_map *map, struct wire_registers registers, struct cursor stack,
		   const struct native_calls *entry, struct native_calls *sample);
