/* The figures of the last moment, for --live. It holds state for running processes only. */
#pragma once

#include "model/sink.h"

struct pulse_process {
	int64_t id, last_collection, heap_bytes;
	bool hides_collections;
};

/* Starts zeroed. */
struct pulse {
	ARRAY(struct pulse_process) running;
	size_t ended; /* In this beat. */
	int64_t since_ns;
	int64_t collections, paused_ns, longest_ns;
};

struct beat {
	size_t processes;
	int64_t collections, longest_ns, heap_bytes;
	double share; /* Averaged over the processes. NAN if one of them hides collections. */
};

struct sink pulse_sink(struct pulse *pulse);

/* The figures since the last call. A pause counts when it ends, for as much as fits. */
struct beat pulse_take_beat(struct pulse *pulse, int64_t now_ns);

void pulse_deinit(struct pulse *pulse);
