/*
 * Safepoints: all the times that the JVM stopped the program, for GC or for anything else. Every
 * pause lies in one. Where a log with safepoint lines lacks the line for some pause, the pause is
 * sent in its place, so that a run's safepoint spans always cover its pauses.
 */
#pragma once

#include "logs/jvm/fields.h"
#include "logs/jvm/pause_history.h"

#define JVM_STOPPED_WORDS "Total time for which application threads were stopped: "

struct jvm_safepoint {
	int64_t start_ns;
	int64_t wall_ns; /* From when threads were asked to stop. */
	int64_t reaching_ns; /* Until the last of them did. JDK 7 does not log it. */
	char operation[JVM_NAME_SIZE]; /* "" if the log does not name it. */
};

/* Starts zeroed. */
struct jvm_safepoints {
	int64_t covered; /* How many pauses of the history are in a span that was sent. */
	int64_t pauses_without_line;
	bool seen, saw_gc;
	bool too_late; /* Safepoint lines began after more pauses than the history keeps. */
};

/* Reads `Safepoint "OPERATION", ...`, or a text that starts with JVM_STOPPED_WORDS. */
bool jvm_scan_safepoint(const char *text, struct jvm_safepoint *safepoint);

void jvm_safepoints_add(struct jvm_safepoints *safepoints, const struct pause_history *history,
			struct log_run *run, const struct jvm_safepoint *safepoint);

/* Call it before each pause is added to the history. */
void jvm_safepoints_make_room(struct jvm_safepoints *safepoints,
			      const struct pause_history *history, struct log_run *run);

void jvm_safepoints_end(struct jvm_safepoints *safepoints, const struct pause_history *history,
			struct log_run *run);
