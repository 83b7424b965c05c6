#include "logs/ghc/one_line.h"

#include <inttypes.h>

struct field {
	char text[48];
};

/* Prints as many decimals as the file had. A missing figure is empty, and listed if named. */
static struct field field_of(struct ghc_figure figure, int64_t unit, const char *name,
			     struct strings *missing)
{
	struct field field = { "" };

	if (!measured(figure.value)) {
		if (name)
			strings_add(missing, name);
		return field;
	}
	int length = snprintf(field.text, sizeof(field.text), "%" PRId64, figure.value / unit);
	if (figure.resolution < unit)
		field.text[length++] = '.';
	for (int64_t worth = unit / 10; worth && worth >= figure.resolution; worth /= 10)
		field.text[length++] = (char)('0' + figure.value / worth % 10);
	return field;
}

/*
 * Old GHCs wrote "N collections in generation 0", and for those files the line has always counted
 * generation 0 alone. They are known by what they lack: an elapsed time, and a count of all.
 */
static struct ghc_figure gc_count(const struct ghc_run *run)
{
	const struct ghc_figure *youngest = run->generations[0].closing.of;

	if (measured(youngest[GHC_GENERATION_COUNT].value) &&
	    !measured(youngest[GHC_GENERATION_WALL].value) &&
	    !measured(run->closing.of[GHC_COLLECTIONS].value))
		return youngest[GHC_GENERATION_COUNT];
	return (struct ghc_figure){ ghc_run_collections(run), 1 };
}

char *ghc_one_line(const struct ghc_run *run, struct strings *missing)
{
	const struct ghc_figure *of = run->closing.of;
	struct ghc_residency residency = ghc_run_row_residency(run);
	struct field bytes = field_of(of[GHC_ALLOCATED_BYTES], 1, "BytesAlloc", missing);
	struct field count = field_of(gc_count(run), 1, "GCs", missing);
	struct field memory = field_of(of[GHC_MEMORY_MIB], 1, NULL, missing);
	struct field init = field_of(of[GHC_INIT_CPU], NS_PER_S, "InitTime", missing);
	struct field init_wall = field_of(of[GHC_INIT_WALL], NS_PER_S, "InitElapsed", missing);
	struct field mutator = field_of(of[GHC_MUTATOR_CPU], NS_PER_S, "MutTime", missing);
	struct field mutator_wall = field_of(of[GHC_MUTATOR_WALL], NS_PER_S, "MutElapsed", missing);
	struct field gc = field_of(of[GHC_GC_CPU], NS_PER_S, "GcTime", missing);
	struct field gc_wall = field_of(of[GHC_GC_WALL], NS_PER_S, "GcElapsed", missing);

	if (!measured(residency.samples))
		residency = ghc_run_closing_residency(run);
	return must_format(
		"<<ghc: %s bytes, %s GCs, %" PRId64 "/%" PRId64 " avg/max bytes residency (%" PRId64
		" samples), %sM in use, %s INIT (%s elapsed), %s MUT (%s elapsed), "
		"%s GC (%s elapsed) :ghc>>",
		bytes.text, count.text, measure_max(residency.mean_bytes, 0),
		measure_max(residency.max_bytes, 0), measure_max(residency.samples, 0), memory.text,
		init.text, init_wall.text, mutator.text, mutator_wall.text, gc.text, gc_wall.text);
}
