/* What the BPF program sends for each probe that fires. */
#pragma once

#include <linux/types.h>

enum probe { PROBE_MARK_BEGIN, PROBE_MARK_END, PROBE_SWEEP_BEGIN, PROBE_SWEEP_END, PROBE_COUNT };

struct probe_event {
	__u64 monotonic_ns;
	__u32 thread;
	__u16 probe;
	__u16 dropped; /* The low bits of the count so far, so that a gap shows where it is. */
};
