#include <stdlib.h>

#include "base/quantity.h"
#include "base/text.h"
#include "runtimes/tuning.h"

/* It reaches a JVM behind any script, and is the only such variable that overrides arguments. */
#define OVERRIDING_VARIABLE "_JAVA_OPTIONS"

enum { GROUP_COLLECTOR = 1 };

/* What follows the last use of either spelling in the text, or else `earlier`. */
static const char *last_value(const char *text, const char *one, const char *other,
			      const char *earlier)
{
	for (const char *c = text; *c; c++) {
		if (text_starts_with(c, one))
			earlier = c + strlen(one);
		else if (other && text_starts_with(c, other))
			earlier = c + strlen(other);
	}
	return earlier;
}

/*
 * The value in force of an option with one or two spellings, or NULL. The caller frees it. Every
 * variable is searched, since scripts pass on such ones as JAVA_OPTS.
 */
static char *given_option(const struct observation *seen, const char *one, const char *other)
{
	const char *value = NULL;

	ARRAY_FOR_EACH(variable, seen->environment)
		value = last_value(*variable, one, other, value);
	ARRAY_FOR_EACH(word, seen->words)
		value = last_value(*word, one, other, value);
	value = last_value(observed_variable(seen, OVERRIDING_VARIABLE) ?: "", one, other, value);
	return value ? must(strndup(value, strcspn(value, " "))) : NULL;
}

static bool uses(const struct observation *seen, const char *collector)
{
	return text_equal(seen->description, collector);
}

static double young_promise(const struct observation *seen)
{
	return uses(seen, "ZGC") || uses(seen, "Shenandoah") ? 0 : seen->minor_share;
}

/* Eden is what fills between collections. By default it is 8/10 of the young generation. */
static void size_young(const struct observation *baseline, double strength, struct choices *choices)
{
	double bytes = whole_mebibytes(1.25 * baseline->bytes_between_collections +
				       0.8 * strength * baseline->spare_bytes);

	choose(choices, baseline, "NewSize", bytes);
	choose(choices, baseline, "MaxNewSize", bytes);
}

static double heap_promise(const struct observation *seen)
{
	return fmax(seen->major_share - observed_share(seen, "System.gc()"), seen->minor_share / 4);
}

/* A limit is only ever raised: a lower one could end in OutOfMemoryError on other input. */
static void size_heap(const struct observation *baseline, double strength, struct choices *choices)
{
	CLEANUP_FREE char *limit = given_option(baseline, "-Xmx", "-XX:MaxHeapSize=");
	double bytes =
		whole_mebibytes(baseline->heap_bytes + 0.8 * strength * baseline->spare_bytes);
	int64_t limit_bytes;

	choose(choices, baseline, "InitialHeapSize", bytes);
	if (limit && quantity_size(limit, &limit_bytes) && bytes > (double)limit_bytes)
		choose(choices, baseline, "MaxHeapSize", bytes);
}

static double humongous_promise(const struct observation *seen)
{
	return observed_share(seen, "G1 Humongous Allocation");
}

static void size_regions(const struct observation *baseline, double strength,
			 struct choices *choices)
{
	choose(choices, baseline, "G1HeapRegionSize",
	       fmin(32, fmax(2, exp2(round(log2(8 * strength))))) * MIB);
}

static double metaspace_promise(const struct observation *seen)
{
	return observed_share(seen, "Metadata GC Threshold");
}

static void size_metaspace(const struct observation *baseline, double strength,
			   struct choices *choices)
{
	choose(choices, baseline, "MetaspaceSize", whole_mebibytes(128 * MIB * strength));
}

static double explicit_promise(const struct observation *seen)
{
	return uses(seen, "G1") ? observed_share(seen, "System.gc()") : 0;
}

/* DisableExplicitGC is not offered, since direct buffers rely on System.gc() to be freed. */
static void collect_concurrently(const struct observation *baseline, double,
				 struct choices *choices)
{
	choose(choices, baseline, "ExplicitGCInvokesConcurrent", 1);
}

/* The JVM refuses to start with two collectors turned on. */
static void switch_collector(const struct observation *baseline, const char *wanted,
			     struct choices *choices)
{
	static const char *const flags[] = { "UseSerialGC", "UseParallelGC", "UseG1GC", "UseZGC",
					     "UseShenandoahGC" };

	if (!runtime_find_setting(baseline->runtime, baseline->version, wanted))
		return;
	for (size_t i = 0; i < ARRAY_SIZE(flags); i++) {
		CLEANUP_FREE char *flag = must_format("-XX:+%s", flags[i]);
		CLEANUP_FREE char *given = given_option(baseline, flag, NULL);

		if (given)
			choose(choices, baseline, flags[i], 0);
	}
	choose(choices, baseline, wanted, 1);
}

static double parallel_promise(const struct observation *seen)
{
	return seen->wants_short_pauses || uses(seen, "Parallel") ? 0 : 0.1;
}

static void use_parallel(const struct observation *baseline, double, struct choices *choices)
{
	switch_collector(baseline, "UseParallelGC", choices);
}

/* ZGC moves its work out of the pauses, so by their sum it would win whatever it cost. */
static double concurrent_promise(const struct observation *seen)
{
	return seen->wants_short_pauses && !uses(seen, "ZGC") ? 0.1 : 0;
}

static void use_concurrent(const struct observation *baseline, double, struct choices *choices)
{
	switch_collector(baseline, "UseZGC", choices);
}

static const struct lever levers[] = {
	{ LEVER_SIZE, young_promise, size_young, 0 },
	{ LEVER_SIZE, heap_promise, size_heap, 0 },
	{ LEVER_SIZE, humongous_promise, size_regions, 0 },
	{ LEVER_SIZE, metaspace_promise, size_metaspace, 0 },
	{ LEVER_SWITCH, explicit_promise, collect_concurrently, 0 },
	{ LEVER_SWITCH, parallel_promise, use_parallel, GROUP_COLLECTOR },
	{ LEVER_SWITCH, concurrent_promise, use_concurrent, GROUP_COLLECTOR },
};
_Static_assert(ARRAY_SIZE(levers) <= MOST_LEVERS, "a candidate has a strength for each");

const struct tuning_method jvm_tuning = {
	.levers = levers,
	.lever_count = ARRAY_SIZE(levers),
	.options_variable = OVERRIDING_VARIABLE,
	.how_to_apply = "Give these to the JVM after its other options (for JRuby, each after -J):",
};
