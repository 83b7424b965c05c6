#include "model/collector_part.h"

const struct collector_part_description collector_parts[PART_COUNT] = {
	[PART_MINOR_MARK] = { "[minor mark]", "minor mark", "minor_mark", GC_KIND_MINOR },
	[PART_MINOR_SWEEP] = { "[minor sweep]", "minor sweep", "minor_sweep", GC_KIND_MINOR },
	[PART_MAJOR_MARK] = { "[major mark]", "major mark", "major_mark", GC_KIND_MAJOR },
	[PART_MAJOR_SWEEP] = { "[major sweep]", "major sweep", "major_sweep", GC_KIND_MAJOR },
};

enum collector_part collector_part_of(enum gc_kind kind, bool sweeping)
{
	if (kind == GC_KIND_MAJOR)
		return sweeping ? PART_MAJOR_SWEEP : PART_MAJOR_MARK;
	return sweeping ? PART_MINOR_SWEEP : PART_MINOR_MARK;
}
