// clang-format off
#include <linux/bpf.h>
#include <linux/ptrace.h>
#include <stdbool.h>
#include <bpf/bpf_helpers.h>
#include <bpf/usdt.bpf.h>
// clang-format on

#include "event.h"

#define BUFFER_BYTES (1 << 19)

char program_license[] SEC("license") = "Dual MIT/GPL";

struct {
	__uint(type, BPF_MAP_TYPE_RINGBUF);
	__uint(max_entries, BUFFER_BYTES);
} events SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1);
	__type(key, __u32);
	__type(value, __u64);
} drops SEC(".maps");

static __always_inline int send(enum probe probe, long reason)
{
	__u32 key = 0;
	__u64 *dropped = bpf_map_lookup_elem(&drops, &key);

	if (!dropped)
		return 0;
	struct probe_event event = { .monotonic_ns = bpf_ktime_get_ns(),
				     .thread = (__u32)bpf_get_current_pid_tgid(),
				     .probe = probe,
				     .reason = (__u8)reason,
				     .dropped = (__u16)*dropped };
	/* Waking the recorder lengthens the pause, so that waits until the buffer begins to fill.
	 */
	bool is_filling = bpf_ringbuf_query(&events, BPF_RB_AVAIL_DATA) > BUFFER_BYTES / 8;
	if (bpf_ringbuf_output(&events, &event, sizeof(event),
			       is_filling ? BPF_RB_FORCE_WAKEUP : BPF_RB_NO_WAKEUP))
		__sync_fetch_and_add(dropped, 1);
	return 0;
}

/* Each program is named after its probe. */
#define PROGRAM(name, probe) \
	SEC("usdt") int name(void *context) \
	{ \
		return send(probe, 0); \
	}

PROGRAM(gc__mark__begin, PROBE_MARK_BEGIN)
PROGRAM(gc__mark__end, PROBE_MARK_END)
PROGRAM(gc__sweep__begin, PROBE_SWEEP_BEGIN)
PROGRAM(gc__sweep__end, PROBE_SWEEP_END)
PROGRAM(gc__exit, PROBE_EXIT)

SEC("usdt") int gc__enter(struct pt_regs *context)
{
	long reason;

	return bpf_usdt_arg(context, 0, &reason) == 0 ? send(PROBE_ENTER, reason) : 0;
}
