/* CRuby. JRuby is a JVM. */
#include "base/memory.h"
#include "base/text.h"
#include "runtimes/setting.h"

extern const struct runtime ruby_runtime;

static const struct cause causes[] = {
	{ "newobj", "out of free slots",
	  .hints = { { "4.1", "RUBY_GC_HEAP_INIT_BYTES" },
		     { "3.3", "RUBY_GC_HEAP_{0..4}_INIT_SLOTS" },
		     { "2.1", "RUBY_GC_HEAP_INIT_SLOTS" } } },
	{ "malloc", "malloc passed its limit",
	  .hints = { { "2.1", "RUBY_GC_MALLOC_LIMIT, ..._MAX" } }, .blame = BLAME_BYTES },
	{ "method", "the program asked (GC.start)", .is_explicit = true },
	{ "capi", "C code asked (rb_gc)", .is_explicit = true },
	{ "nofile", "out of file descriptors", .is_explicit = true },
	{ "stress", "GC.stress is on", .is_explicit = true },
	{ "ractor_end", "a Ractor ended", .is_explicit = true },
	{ "joined", "a joined Ractor left its heap", .is_explicit = true },
	{ "shared", "shared or ended Ractors' objects, or rb_gc", .is_explicit = true },
	{ "nofree", "a minor GC freed too little",
	  .hints = { { "2.4", "RUBY_GC_HEAP_FREE_SLOTS_MIN_RATIO" } } },
	{ "oldgen", "old objects passed their limit",
	  .hints = { { "2.1", "RUBY_GC_HEAP_OLDOBJECT_LIMIT_FACTOR" } } },
	{ "shady", "too many unprotected objects",
	  .hints = { { "3.3", "RUBY_GC_HEAP_REMEMBERED_WB_UNPROTECTED_OBJECTS_LIMIT_RATIO" },
		     { "2.1", "RUBY_GC_HEAP_OLDOBJECT_LIMIT_FACTOR" } } },
	{ "oldmalloc", "old malloc passed its limit",
	  .hints = { { "2.1", "RUBY_GC_OLDMALLOC_LIMIT, ..._MAX" } }, .blame = BLAME_BYTES },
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

/* clang-format off */
#define POOL_INIT_SLOTS(pool) \
	{ "RUBY_GC_HEAP_" #pool "_INIT_SLOTS", SETTING_VARIABLE, SETTING_SLOTS, \
	  .default_value = 10000, .least = 1, .since = "3.3", .before = "4.1" }
/* clang-format on */

/* From rb_gc_impl_set_params in Ruby's gc/default/default.c. A value out of range is ignored. */
static const struct gc_setting settings[] = {
	/* Ruby 3.1 takes less than the default, but then crashes as it starts. */
	{ "RUBY_GC_HEAP_INIT_SLOTS", SETTING_VARIABLE, SETTING_SLOTS, .default_value = 10000,
	  .least = 10000, .before = "3.2" },
	{ "RUBY_GC_HEAP_INIT_SLOTS", SETTING_VARIABLE, SETTING_SLOTS, .default_value = 10000,
	  .least = 1, .since = "3.2", .before = "3.3" },
	POOL_INIT_SLOTS(0),
	POOL_INIT_SLOTS(1),
	POOL_INIT_SLOTS(2),
	POOL_INIT_SLOTS(3),
	POOL_INIT_SLOTS(4),
	/* Ruby takes less than its largest slot, but can then crash as it starts. */
	{ "RUBY_GC_HEAP_INIT_BYTES", SETTING_VARIABLE, SETTING_BYTES, .default_value = 2560 * KIB,
	  .least = KIB, .since = "4.1" },
	{ "RUBY_GC_HEAP_FREE_SLOTS", SETTING_VARIABLE, SETTING_SLOTS, .default_value = 4096,
	  .least = 1 },
	{ "RUBY_GC_HEAP_GROWTH_FACTOR", SETTING_VARIABLE, SETTING_FACTOR, .default_value = 1.8,
	  .least = 1, .excludes_least = true },
	{ "RUBY_GC_HEAP_GROWTH_MAX_SLOTS", SETTING_VARIABLE, SETTING_SLOTS, .default_value = 0,
	  .least = 1, .before = "4.1" },
	{ "RUBY_GC_HEAP_GROWTH_MAX_BYTES", SETTING_VARIABLE, SETTING_BYTES, .default_value = 0,
	  .least = 1, .since = "4.1" },
	/*
	 * Ruby accepts less, but from 3.3 it may abort if a small pool is then left 0 free slots.
	 */
	{ "RUBY_GC_HEAP_FREE_SLOTS_MIN_RATIO", SETTING_VARIABLE, SETTING_RATIO,
	  .default_value = 0.2, .least = 0.05, .most = 1 },
	/* Ruby needs MIN < GOAL <= MAX. These two ranges assume the other defaults. */
	{ "RUBY_GC_HEAP_FREE_SLOTS_GOAL_RATIO", SETTING_VARIABLE, SETTING_RATIO,
	  .default_value = 0.4, .least = 0.2, .most = 0.65, .excludes_least = true },
	{ "RUBY_GC_HEAP_FREE_SLOTS_MAX_RATIO", SETTING_VARIABLE, SETTING_RATIO,
	  .default_value = 0.65, .least = 0.2, .most = 1, .excludes_least = true },
	{ "RUBY_GC_HEAP_OLDOBJECT_LIMIT_FACTOR", SETTING_VARIABLE, SETTING_FACTOR,
	  .default_value = 2 },
	{ "RUBY_GC_HEAP_REMEMBERED_WB_UNPROTECTED_OBJECTS_LIMIT_RATIO", SETTING_VARIABLE,
	  SETTING_RATIO, .default_value = 0.01, .since = "3.3" },
	/* Ruby 3.1 starts with the default limit, whatever this says. */
	{ "RUBY_GC_MALLOC_LIMIT", SETTING_VARIABLE, SETTING_BYTES, .default_value = 16 * MIB,
	  .least = 1 },
	{ "RUBY_GC_MALLOC_LIMIT_MAX", SETTING_VARIABLE, SETTING_BYTES, .default_value = 32 * MIB,
	  .least = 1 },
	{ "RUBY_GC_MALLOC_LIMIT_GROWTH_FACTOR", SETTING_VARIABLE, SETTING_FACTOR,
	  .default_value = 1.4, .least = 1, .excludes_least = true },
	{ "RUBY_GC_OLDMALLOC_LIMIT", SETTING_VARIABLE, SETTING_BYTES, .default_value = 16 * MIB,
	  .least = 1 },
	{ "RUBY_GC_OLDMALLOC_LIMIT_MAX", SETTING_VARIABLE, SETTING_BYTES,
	  .default_value = 128 * MIB, .least = 1 },
	{ "RUBY_GC_OLDMALLOC_LIMIT_GROWTH_FACTOR", SETTING_VARIABLE, SETTING_FACTOR,
	  .default_value = 1.2, .least = 1, .excludes_least = true },
	/* This one is glibc's. It changes how much memory threads waste, and no collection. */
	{ "MALLOC_ARENA_MAX", SETTING_VARIABLE, SETTING_COUNT, .default_value = NAN, .least = 1 },
};

/* A step that a build has inlined shows only with debug information. */
static const struct collector_step collector_steps[] = {
	{ "gc_mark_roots", "all roots" },
	{ "mark_roots", "all roots" },
	{ "rb_vm_mark", "the VM's roots" },
	{ "mark_current_machine_context", "the machine stack" },
	{ "rb_gc_mark_global_tbl", "global variables" },
	{ "rb_sym_global_symbols_mark_and_move", "the symbol table" },
	{ "rb_yjit_root_mark", "YJIT's roots" },
	{ "rb_zjit_root_mark", "ZJIT's roots" },
	{ "rb_execution_context_mark", "threads and fibers" },
	{ "rgengc_rememberset_mark", "the remembered set" },
	{ "gc_mark_stacked_objects", "tracing" },
	{ "rb_iseq_mark_and_move", "bytecode" },
	{ "gc_update_weak_references", "weak references" },
	{ "obj_free", "freeing objects" },
	{ "rb_gc_obj_free", "freeing objects" },
	{ "gc_compact_plane", "moving objects" },
	{ "gc_update_references", "updating references" },
	{ NULL, NULL },
};

extern const struct tuning_method ruby_tuning;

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
	.collector_steps = collector_steps,
	.usual_blame = BLAME_OBJECTS,
	.settings = settings,
	.setting_count = ARRAY_SIZE(settings),
	.tuning = &ruby_tuning,
};
