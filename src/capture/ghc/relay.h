/*
 * A GHC program that was linked without -rtsopts writes its statistics to stderr and nowhere else.
 * The relay is a process between its stderr and the real one, which takes those out. It is not the
 * recorder, so that the program keeps its stderr if the recorder is stopped or killed.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* In memory that the relay and the recorder share. */
struct relay_counters {
	_Atomic int64_t read_bytes; /* Of the statistics, by the recorder. */
	_Atomic int64_t dropped_rows; /* By the relay, while the recorder is too far behind. */
	_Atomic bool saw_refusal; /* The runtime said that it takes no options. */
};

struct relay_options {
	int statistics_fd;
	int recorder_fd; /* A pipe's write end: it fails once the recorder has gone. */
	struct relay_counters *counters;
	bool passes_statistics; /* The user asked for them too. */
	bool hides_refusal; /* We set GHCRTS, so hide the runtime's warning about it. */
};

/* In the child, before exec: starts the relay and points stderr at it. */
bool relay_start(const struct relay_options *options);
