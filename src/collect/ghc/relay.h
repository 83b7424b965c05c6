/*
 * A GHC program that was linked without -rtsopts writes its statistics to stderr and nowhere else.
 * The relay is a process between its stderr and the real one, which takes those out. It is not the
 * recorder, so that the program keeps its stderr if the recorder is stopped or killed.
 */
#pragma once

#include <stdbool.h>

struct relay_options {
	int statistics_fd;
	int recorder_fd; /* A pipe's write end: it fails once the recorder has gone. */
	bool passes_statistics; /* The user asked for them too. */
};

/* In the child, before exec: starts the relay and points stderr at it. */
bool relay_start(const struct relay_options *options);
