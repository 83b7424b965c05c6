/* A stack of WEIGHT_TYPE_NATIVE begins with a frame that names a part of the collector's work. */
#pragma once

#include "model/model.h"

/* Follows that frame if the outer calls of a stack could not be found. */
#define COLLECTOR_CALLERS_UNKNOWN "[callers unknown]"

enum collector_part {
	PART_MINOR_MARK,
	PART_MINOR_SWEEP,
	PART_MAJOR_MARK,
	PART_MAJOR_SWEEP,
	PART_COUNT,
};

struct collector_part_description {
	const char *frame; /* Stored in recordings. */
	const char *title, *key;
	enum gc_kind kind;
};

extern const struct collector_part_description collector_parts[PART_COUNT];

enum collector_part collector_part_of(enum gc_kind kind, bool sweeping);
