#include "model/weights.h"

const struct weight_description weight_types[WEIGHT_TYPE_COUNT] = {
	[WEIGHT_TYPE_CPU] = { .name = "cpu",
			      .title = "CPU",
			      .unit = UNIT_NANOSECONDS,
			      .counts_samples = true,
			      .noun = "CPU time",
			      .meaning = "its samples",
			      .origin = "`pausewatch record --lines` takes them" },
	[WEIGHT_TYPE_GC] = { .name = "gc",
			     .title = "GC",
			     .unit = UNIT_NANOSECONDS,
			     .noun = "pauses",
			     .meaning = "the milliseconds of pauses that it caused",
			     .origin = "`pausewatch record --allocations` takes them, and on CRuby "
				       "so does --lines" },
	[WEIGHT_TYPE_OBJECTS] = { .name = "objects",
				  .title = "Objects",
				  .unit = UNIT_COUNT,
				  .noun = "objects",
				  .meaning = "an estimate of the objects that it allocated",
				  .label_name = "class",
				  .origin = "`pausewatch record --allocations` takes them" },
	[WEIGHT_TYPE_BYTES] = { .name = "bytes",
				.title = "Bytes",
				.unit = UNIT_BYTES,
				.noun = "allocations",
				.meaning = "an estimate of the bytes that it allocated",
				.label_name = "class",
				.origin = "`pausewatch record --allocations` takes them" },
	[WEIGHT_TYPE_RETAINED] = { .name = "retained",
				   .title = "Retained",
				   .unit = UNIT_BYTES,
				   .is_snapshot = true,
				   .noun = "live memory",
				   .meaning = "an estimate of its bytes that outlived a major "
					      "collection",
				   .label_name = "class",
				   .origin = "`pausewatch record --allocations` takes them after "
					     "each major collection" },
	[WEIGHT_TYPE_NATIVE] = { .name = "native",
				 .title = "Collector",
				 .unit = UNIT_NANOSECONDS,
				 .is_native = true,
				 .noun = "the collector's time",
				 .meaning = "the milliseconds that the collector spent in it",
				 .label_name = "part",
				 .origin = "`pausewatch record --native` takes them on CRuby" },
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
