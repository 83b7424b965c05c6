#include "base/text.h"
#include "runtimes/tuning.h"

static double minor_promise(const struct observation *seen)
{
	return seen->minor_share;
}

/* The statistics name neither the version nor -A, but one allocation area fills between GCs. */
static void size_allocation_area(const struct observation *baseline, double strength,
				 struct choices *choices)
{
	choose(choices, baseline, "-A",
	       whole_mebibytes(baseline->bytes_between_collections +
			       0.8 * strength * baseline->spare_bytes));
}

static double major_promise(const struct observation *seen)
{
	return seen->major_share;
}

static void let_old_generation_grow(const struct observation *baseline, double strength,
				    struct choices *choices)
{
	choose(choices, baseline, "-F", round(10 * (2 + strength)) / 10);
}

static double parallel_promise(const struct observation *seen)
{
	return seen->collects_in_parallel ? 0.5 : 0;
}

static void collect_on_one_thread(const struct observation *baseline, double,
				  struct choices *choices)
{
	choose(choices, baseline, "-qg", 2);
}

/* Arguments override GHCRTS, so a command that has some gets ours after them. */
static bool add_arguments(struct strings *words, const struct choices *choices)
{
	size_t end = 0;

	while (end < words->count && !text_equal(words->items[end], "--RTS") &&
	       !text_equal(words->items[end], "--"))
		end++;
	if (strings_find(words, "+RTS") >= end)
		return false;
	strings_insert(words, end++, "+RTS");
	ARRAY_FOR_EACH(choice, *choices)
		strings_insert(words, end++, choice->spelled);
	strings_insert(words, end, "-RTS");
	return true;
}

static const struct lever levers[] = {
	{ LEVER_SIZE, minor_promise, size_allocation_area, 0 },
	{ LEVER_SIZE, major_promise, let_old_generation_grow, 0 },
	{ LEVER_SWITCH, parallel_promise, collect_on_one_thread, 0 },
};

const struct tuning_method ghc_tuning = {
	.levers = levers,
	.lever_count = ARRAY_SIZE(levers),
	.options_variable = "GHCRTS",
	.add_arguments = add_arguments,
	.how_to_apply = "Give these after +RTS, in GHCRTS, or to GHC's -with-rtsopts:",
};
