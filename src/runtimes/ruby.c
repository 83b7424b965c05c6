/* CRuby. JRuby is a JVM. */
#include "base/memory.h"
#include "base/text.h"
#include "runtimes/runtime.h"

extern const struct runtime ruby_runtime;

static const struct cause causes[] = {
	{ "newobj", "out of free slots",
	  .hints = { { "4.1", "RUBY_GC_HEAP_INIT_BYTES" },
		     { "3.3", "RUBY_GC_HEAP_{0..4}_INIT_SLOTS" },
		     { "2.1", "RUBY_GC_HEAP_INIT_SLOTS" } } },
	{ "malloc", "malloc passed its limit",
	  .hints = { { "2.1", "RUBY_GC_MALLOC_LIMIT, ..._MAX" } } },
	{ "method", "the program asked (GC.start)", .is_explicit = true },
	{ "capi", "C code asked (rb_gc)", .is_explicit = true },
	{ "nofile", "out of file descriptors", .is_explicit = true },
	{ "stress", "GC.stress is on", .is_explicit = true },
	{ "nofree", "a minor GC freed too little",
	  .hints = { { "2.4", "RUBY_GC_HEAP_FREE_SLOTS_MIN_RATIO" } } },
	{ "oldgen", "old objects passed their limit",
	  .hints = { { "2.1", "RUBY_GC_HEAP_OLDOBJECT_LIMIT_FACTOR" } } },
	{ "shady", "too many unprotected objects",
	  .hints = { { "3.3", "RUBY_GC_HEAP_REMEMBERED_WB_UNPROTECTED_OBJECTS_LIMIT_RATIO" },
		     { "2.1", "RUBY_GC_HEAP_OLDOBJECT_LIMIT_FACTOR" } } },
	{ "oldmalloc", "old malloc passed its limit",
	  .hints = { { "2.1", "RUBY_GC_OLDMALLOC_LIMIT, ..._MAX" } } },
};

/* Why a collection was major says more than what triggered it, unless the trigger was explicit. */
static const char *main_cause(const struct collection *collection)
{
	/* Ruby says "force" when the caller asked for a major collection. */
	if (!collection->major_cause || text_equal(collection->major_cause, "force"))
		return collection->cause;

	const struct cause *trigger = runtime_find_cause(&ruby_runtime, collection->cause);

	return trigger && trigger->is_explicit ? collection->cause : collection->major_cause;
}

const struct runtime ruby_runtime = {
	.name = "ruby",
	.display_name = "Ruby",
	.capabilities = SEES_EVERYTHING,
	.collects_on_one_thread = true,
	.heap_leaves_out = "what malloc holds",
	.hooks_slow_before = "3.3",
	.account_owner = "Ruby's",
	.gc_time_counter = "GC.total_time",
	.prints_phase_totals = true,
	.is_pinned = true,
	.default_bench_command = "ruby",
	.causes = causes,
	.cause_count = ARRAY_SIZE(causes),
	.main_cause = main_cause,
};
