#include "model/weights.h"

const struct weight_description weight_types[WEIGHT_TYPE_COUNT] = {
	[WEIGHT_TYPE_CPU] = { "cpu", "CPU", UNIT_NANOSECONDS, false },
	[WEIGHT_TYPE_GC] = { "gc", "GC", UNIT_NANOSECONDS, false },
};

const char *weight_unit_name(enum weight_unit unit)
{
	static const char *const names[] = {
		[UNIT_NANOSECONDS] = "nanoseconds",
		[UNIT_BYTES] = "bytes",
		[UNIT_COUNT] = "count",
	};

	return names[unit];
}
