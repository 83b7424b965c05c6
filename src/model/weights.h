/*
 * What a sample can measure. Analysis, annotate, exports and the page all go by this table, so a
 * new weight type is one value here and one row in weights.c.
 */
#pragma once

#include <stdbool.h>

/* Stored in recordings: only append. */
enum weight_type {
	WEIGHT_TYPE_CPU = 0,
	WEIGHT_TYPE_GC = 1,
	WEIGHT_TYPE_OBJECTS = 2,
	WEIGHT_TYPE_BYTES = 3,
	WEIGHT_TYPE_RETAINED = 4,
	WEIGHT_TYPE_NATIVE = 5,
	WEIGHT_TYPE_COUNT,
};

enum weight_unit { UNIT_NANOSECONDS, UNIT_BYTES, UNIT_COUNT };

struct weight_description {
	const char *name; /* As --by takes it, and its key in JSON. */
	const char *title; /* As in "CPU by line". */
	enum weight_unit unit;
	/*
	 * It is a state at one time, and does not add up over time. The samples of one snapshot
	 * have the same start_ns, and only each process's latest snapshot counts. An empty snapshot
	 * is one sample with a weight of 0.
	 */
	bool is_snapshot;
	/* Its samples are equal slices of time, so reports give their number, not their weight. */
	bool counts_samples;
	/* Its stacks are the runtime's own C code, which a report lists in a section of its own. */
	bool is_native;
	const char *noun; /* What it is an amount of, as in "2.5 ms of pauses". */
	const char *meaning; /* What the figure beside a line is, as in "its samples". */
	const char *label_name; /* What its samples' labels are, such as "class"; or NULL. */
	const char *origin; /* Tells the user of a recording that lacks it how to get it. */
};

extern const struct weight_description weight_types[WEIGHT_TYPE_COUNT];

/* "nanoseconds", "bytes" or "count". */
const char *weight_unit_name(enum weight_unit unit);
