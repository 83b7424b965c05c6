#include <glob.h>

#include "runtimes/tuning.h"

#define JEMALLOC "libjemalloc.so.2"
/*
 * Garbage also holds memory from malloc until it is swept. On Rails a slot costs about three times
 * its size in all, and this leaves some room.
 */
#define COST_OF_A_SLOT_BYTE 3.3
/* MIN_RATIO is set just below GOAL_RATIO, and Ruby may abort if MIN_RATIO is tiny. */
#define LEAST_FREE_GOAL 0.3

enum { GROUP_HEAP = 1, GROUP_ALLOCATOR };

static bool has_setting(const struct observation *seen, const char *name)
{
	return runtime_find_setting(seen->runtime, seen->version, name);
}

/* By how much the heap is to be multiplied. */
static double heap_growth(const struct observation *baseline, double strength)
{
	return 1 + strength * baseline->spare_bytes / (COST_OF_A_SLOT_BYTE * baseline->heap_bytes);
}

static double heap_promise(const struct observation *seen)
{
	return observed_share(seen, "newobj") + observed_share(seen, "nofree");
}

static void size_pools(const struct observation *baseline, double growth, struct choices *choices)
{
	/* Pool sizes are known only under the harness. Most objects fit the first pool. */
	if (!baseline->pools.count)
		choose(choices, baseline, "RUBY_GC_HEAP_0_INIT_SLOTS",
		       round_count(baseline->heap_slots * growth));
	for (size_t i = 0; i < baseline->pools.count; i++) {
		const struct observed_pool *pool = &baseline->pools.items[i];
		CLEANUP_FREE char *name = must_format("RUBY_GC_HEAP_%zu_INIT_SLOTS", i);

		/* A pool that never grew past its first size does not run out. */
		if (pool->slots > 0.9 * observed_setting(baseline, name))
			choose(choices, baseline, name, round_count(pool->slots * growth));
	}
}

static void size_heap(const struct observation *baseline, double strength, struct choices *choices)
{
	double growth = heap_growth(baseline, strength);
	double largest_pool_bytes = baseline->pools.count ? 0 : baseline->heap_bytes / 2;

	ARRAY_FOR_EACH(pool, baseline->pools)
		largest_pool_bytes = fmax(largest_pool_bytes, pool->slots * pool->slot_bytes);
	if (has_setting(baseline, "RUBY_GC_HEAP_INIT_BYTES"))
		choose(choices, baseline, "RUBY_GC_HEAP_INIT_BYTES",
		       whole_mebibytes(largest_pool_bytes * growth));
	else if (has_setting(baseline, "RUBY_GC_HEAP_INIT_SLOTS"))
		/* Ruby 3.1 crashes with less than its default. */
		choose(choices, baseline, "RUBY_GC_HEAP_INIT_SLOTS",
		       fmax(10000, round_count(baseline->heap_slots * growth)));
	else
		size_pools(baseline, growth, choices);
}

/* The same aim as size_heap. It is less exact, but lets no garbage pile up during start-up. */
static void keep_slots_free(const struct observation *baseline, double strength,
			    struct choices *choices)
{
	double slots = baseline->heap_slots * heap_growth(baseline, strength);
	double goal = round(100 * fmin(0.9, 1.05 - baseline->live_slots / slots));
	double usual = observed_setting(baseline, "RUBY_GC_HEAP_FREE_SLOTS_GOAL_RATIO");

	if (!(goal > 100 * fmax(usual, LEAST_FREE_GOAL)))
		return;
	/* Ruby ignores a ratio unless MIN < GOAL < MAX. */
	choose(choices, baseline, "RUBY_GC_HEAP_FREE_SLOTS_MIN_RATIO", (goal - 10) / 100);
	choose(choices, baseline, "RUBY_GC_HEAP_FREE_SLOTS_GOAL_RATIO", goal / 100);
	if (goal + 8 > 100 * observed_setting(baseline, "RUBY_GC_HEAP_FREE_SLOTS_MAX_RATIO"))
		choose(choices, baseline, "RUBY_GC_HEAP_FREE_SLOTS_MAX_RATIO", (goal + 8) / 100);
}

static void raise_limit(const struct observation *baseline, const char *name, double bytes,
			struct choices *choices)
{
	CLEANUP_FREE char *highest = must_format("%s_MAX", name);

	choose(choices, baseline, name, whole_mebibytes(bytes));
	if (whole_mebibytes(bytes) > observed_setting(baseline, highest))
		choose(choices, baseline, highest, whole_mebibytes(bytes));
}

static double malloc_promise(const struct observation *seen)
{
	return observed_share(seen, "malloc");
}

/* A limit that keeps being passed has climbed to its highest value. */
static void allow_malloc(const struct observation *baseline, double strength,
			 struct choices *choices)
{
	raise_limit(baseline, "RUBY_GC_MALLOC_LIMIT",
		    observed_setting(baseline, "RUBY_GC_MALLOC_LIMIT_MAX") +
			    strength * baseline->spare_bytes,
		    choices);
}

static double oldmalloc_promise(const struct observation *seen)
{
	return observed_share(seen, "oldmalloc");
}

/* Much of what this limit counts is freed by minor collections, so it costs less than it seems. */
static void allow_oldmalloc(const struct observation *baseline, double strength,
			    struct choices *choices)
{
	raise_limit(baseline, "RUBY_GC_OLDMALLOC_LIMIT",
		    observed_setting(baseline, "RUBY_GC_OLDMALLOC_LIMIT") * (1 + 3 * strength),
		    choices);
}

static double old_objects_promise(const struct observation *seen)
{
	return observed_share(seen, "oldgen") + observed_share(seen, "shady");
}

static void allow_old_objects(const struct observation *baseline, double strength,
			      struct choices *choices)
{
	static const char name[] = "RUBY_GC_HEAP_OLDOBJECT_LIMIT_FACTOR";

	choose(choices, baseline, name,
	       round(10 * (observed_setting(baseline, name) + strength)) / 10);
}

static double jemalloc_promise(const struct observation *seen)
{
	glob_t found;
	bool installed = glob("/usr{,/local}/lib{,64,/*-linux-gnu}/" JEMALLOC, GLOB_BRACE, NULL,
			      &found) == 0;

	globfree(&found);
	return installed && !observed_variable(seen, "LD_PRELOAD");
}

static void use_jemalloc(const struct observation *, double, struct choices *choices)
{
	choose_variable(choices, "LD_PRELOAD", JEMALLOC);
}

/* glibc makes more arenas only for threads. */
static double arenas_promise(const struct observation *seen)
{
	return seen->pauses_on_several_threads && !observed_variable(seen, "MALLOC_ARENA_MAX") &&
	       !observed_variable(seen, "LD_PRELOAD");
}

static void limit_arenas(const struct observation *baseline, double, struct choices *choices)
{
	choose(choices, baseline, "MALLOC_ARENA_MAX", 2);
}

static const struct lever levers[] = {
	{ LEVER_SIZE, heap_promise, size_heap, GROUP_HEAP },
	{ LEVER_SIZE, heap_promise, keep_slots_free, GROUP_HEAP },
	{ LEVER_SIZE, malloc_promise, allow_malloc, 0 },
	{ LEVER_SIZE, oldmalloc_promise, allow_oldmalloc, 0 },
	{ LEVER_SIZE, old_objects_promise, allow_old_objects, 0 },
	{ LEVER_SAVER, jemalloc_promise, use_jemalloc, GROUP_ALLOCATOR },
	{ LEVER_SAVER, arenas_promise, limit_arenas, GROUP_ALLOCATOR },
};
_Static_assert(ARRAY_SIZE(levers) <= MOST_LEVERS, "a candidate has a strength for each");

const struct tuning_method ruby_tuning = {
	.levers = levers,
	.lever_count = ARRAY_SIZE(levers),
	.how_to_apply = "Set these in the environment before Ruby starts:",
};
