/* What a sample can measure. Analysis, annotate, exports and the page all go by this table. */
#pragma once

#include <stdbool.h>

/* Stored in recordings: only append. */
enum weight_type { WEIGHT_TYPE_CPU = 0, WEIGHT_TYPE_GC = 1, WEIGHT_TYPE_COUNT };

enum weight_unit { UNIT_NANOSECONDS, UNIT_BYTES, UNIT_COUNT };

struct weight_description {
	const char *name; /* As --by takes it. */
	const char *title;
	enum weight_unit unit;
	bool is_snapshot; /* It is a state at one time, and does not add up over time. */
};

extern const struct weight_description weight_types[WEIGHT_TYPE_COUNT];

/* "nanoseconds", "bytes" or "count". */
const char *weight_unit_name(enum weight_unit unit);
