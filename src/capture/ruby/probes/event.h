/* What the BPF program sends for each probe that fires. */
#pragma once

#include <linux/types.h>

enum probe {
	PROBE_MARK_BEGIN,
	PROBE_MARK_END,
	PROBE_SWEEP_BEGIN,
	PROBE_SWEEP_END,
	PROBE_ENTER, /* These two are new in Ruby 4.1. */
	PROBE_EXIT,
	PROBE_COUNT,
};

/* Ruby's enum gc_enter_event. */
enum pause_reason { REASON_START, REASON_CONTINUE, REASON_REST, REASON_FINALIZER, REASON_GLOBAL };

struct probe_event {
	__u64 monotonic_ns;
	__u32 thread;
	__u8 probe;
	__u8 reason; /* Only with PROBE_ENTER. */
	__u16 dropped; /* The low bits of the count so far, so that a gap shows where it is. */
};
