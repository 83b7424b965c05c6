/*
 * Samples of the collector's own machine code. The agent sends raw pieces of stack, and the
 * recorder unwinds and names them.
 *
 * WIRE_NATIVE_START has no payload. The other three begin with a struct wire_native:
 *
 * - WIRE_NATIVE_ENTRY is the stack as it was in the hook at the start of a pause. It comes once,
 *   before the first sample of that pause. A frame that it shares with a sample was there before
 *   the collector began, so the sample's stack ends below it.
 * - WIRE_NATIVE_SAMPLE comes before the end of its pause. In a busy ring it has no stack.
 * - WIRE_NATIVE_LOST has only a weight: that of the samples for which there was no room at all.
 */
#pragma once

#include <stdint.h>

#define WIRE_NATIVE_MOST_STACK 8192

/* What unwinding needs on x86-64. */
struct wire_registers {
	uint64_t instruction, stack, frame;
};

/* The bytes from the stack pointer upwards follow. */
struct wire_native {
	int64_t monotonic_ns, weight_ns;
	uint32_t thread;
	uint32_t sweeping; /* 0 or 1. */
	struct wire_registers registers;
};
