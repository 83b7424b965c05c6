/* Pairs the begin and end of Ruby's probes into pauses and collections. */
#pragma once

#include "capture/ruby/probes/event.h"
#include "model/sink.h"

/* Only a thread that is inside the collector has one. */
struct open_phases {
	uint32_t thread;
	int64_t mark_since_ns, sweep_since_ns;
	int64_t nested_sweep_ns;
	/* From PROBE_ENTER on: the pause so far. Its start is otherwise unmeasured. */
	struct pause pause;
	enum pause_reason reason;
};

struct probe_pairing {
	struct sink sink;
	int64_t process;
	bool has_pause_probes; /* PROBE_ENTER and PROBE_EXIT. */
	bool saw_ractors;
	ARRAY(struct open_phases) threads;
	struct collection collection; /* Its id is 0 before the first. */
	uint16_t dropped;
	int64_t nested_sweep_ns; /* Sweeping that ran between the two mark probes. */
};

void probe_pairing_add(struct probe_pairing *pairing, const struct probe_event *event, int64_t ns);
void probe_pairing_checkpoint(const struct probe_pairing *pairing);
/* Sends the last collection, and frees what it holds. */
void probe_pairing_finish(struct probe_pairing *pairing);
