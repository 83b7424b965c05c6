#include "ruby/gc_counters.h"

#include "common/session.h"
#include "ruby/vm.h"
#include "wire/clock.h"

enum counter {
	MAJOR_COUNT,
	TIME_MS,
	SLOTS,
	LIVE_SLOTS,
	MARKED_SLOTS,
	OLD_OBJECTS,
	PAGES,
	ALLOCATED,
	COMPACTIONS,
	COUNTER_COUNT,
};

static const char *const counter_names[COUNTER_COUNT] = {
	[MAJOR_COUNT] = "major_gc_count",     [TIME_MS] = "time",
	[SLOTS] = "heap_available_slots",     [LIVE_SLOTS] = "heap_live_slots",
	[MARKED_SLOTS] = "heap_marked_slots", [OLD_OBJECTS] = "old_objects",
	[PAGES] = "heap_allocated_pages",     [ALLOCATED] = "total_allocated_objects",
	[COMPACTIONS] = "compact_count",
};

static const char *const cause_names[] = { WIRE_CAUSE_NAMES };
#define CAUSE_COUNT (sizeof(cause_names) / sizeof(cause_names[0]))

/* Ruby raises on a key that it does not know, which a hook must never do: such a key stays 0. */
static VALUE counter_keys[COUNTER_COUNT];
static VALUE cause_symbols[CAUSE_COUNT];
static VALUE state_key, cause_key, major_cause_key, marking_symbol, sweeping_symbol;

static struct {
	int64_t collections, major, time_ms, time_ns, allocated;
} zero;
static uint64_t lasting_flags;

static VALUE known_key(VALUE hash, const char *name)
{
	VALUE key = vm_symbol(name);
	VALUE has_key = rb_funcallv(hash, rb_intern("key?"), 1, &key);

	return has_key ? key : 0; /* false is 0 in every version. */
}

/* Filling the hashes also makes Ruby intern its keys now, rather than inside a hook. */
static VALUE find_keys(VALUE)
{
	VALUE stat = rb_hash_new(), info = rb_hash_new();

	rb_gc_stat(stat);
	rb_gc_latest_gc_info(info);
	for (size_t i = 0; i < COUNTER_COUNT; i++)
		counter_keys[i] = known_key(stat, counter_names[i]);
	for (size_t i = 0; i < CAUSE_COUNT; i++)
		cause_symbols[i] = vm_symbol(cause_names[i]);
	state_key = known_key(info, "state");
	cause_key = known_key(info, "gc_by");
	major_cause_key = known_key(info, "major_by");
	marking_symbol = vm_symbol("marking");
	sweeping_symbol = vm_symbol("sweeping");
	return vm_nil;
}

bool gc_counters_init(void)
{
	return vm_try(find_keys, 0, NULL) && counter_keys[MAJOR_COUNT] && state_key && cause_key &&
	       major_cause_key;
}

static int64_t counter(enum counter which)
{
	return counter_keys[which] ? (int64_t)rb_gc_stat(counter_keys[which]) : -1;
}

static uint8_t cause(VALUE key)
{
	VALUE symbol = rb_gc_latest_gc_info(key);

	if (symbol == vm_nil)
		return WIRE_CAUSE_NONE;
	for (size_t i = 1; i < CAUSE_COUNT; i++)
		if (cause_symbols[i] == symbol)
			return (uint8_t)i;
	return 0;
}

void gc_counters_read_state(struct wire_gc_event *event)
{
	VALUE state = rb_gc_latest_gc_info(state_key);

	event->gc_count = (int64_t)rb_gc_count();
	event->major_count = (uint32_t)counter(MAJOR_COUNT);
	event->cause = cause(cause_key);
	event->major_cause = cause(major_cause_key);
	event->phase = state == marking_symbol    ? WIRE_PHASE_MARK
		       : state == sweeping_symbol ? WIRE_PHASE_SWEEP
						  : WIRE_PHASE_NONE;
}

void gc_counters_read_heap(struct wire_heap *heap)
{
	heap->slots = counter(SLOTS);
	heap->live_slots = counter(LIVE_SLOTS);
	heap->marked_slots = counter(MARKED_SLOTS);
	heap->old_objects = counter(OLD_OBJECTS);
	heap->pages = counter(PAGES);
	heap->allocated_objects = counter(ALLOCATED);
	heap->compactions = counter(COMPACTIONS);
}

int64_t gc_counters_compactions(void)
{
	return counter(COMPACTIONS);
}

static VALUE call_total_time(VALUE)
{
	return (VALUE)rb_num2ll(rb_funcallv(rb_path2class("GC"), rb_intern("total_time"), 0, NULL));
}

static VALUE look_up_page_size(VALUE)
{
	VALUE constants = rb_const_get(rb_path2class("GC"), rb_intern("INTERNAL_CONSTANTS"));
	VALUE size = rb_hash_lookup(constants, vm_symbol("HEAP_PAGE_SIZE"));

	return size == vm_nil ? (VALUE)-1 : (VALUE)rb_num2ll(size);
}

static int64_t ask_ruby(VALUE (*question)(VALUE))
{
	VALUE answer;

	return vm_try(question, 0, &answer) ? (int64_t)answer : -1;
}

void gc_account_start(struct wire_hello *hello)
{
	hello->heap_page_bytes = ask_ruby(look_up_page_size);
	zero.time_ns = ask_ruby(call_total_time);
	zero.time_ms = counter(TIME_MS);
	zero.major = counter(MAJOR_COUNT);
	zero.collections = hello->collections_before = (int64_t)rb_gc_count();
	zero.allocated = hello->allocated_before = counter(ALLOCATED);
	hello->heap_slots = counter(SLOTS);
	lasting_flags = 0;
}

static int64_t since(int64_t before, int64_t now)
{
	return before < 0 || now < before ? -1 : now - before;
}

static void post(int64_t gc_ns, uint64_t flags)
{
	struct ring *ring = session_ring();
	struct wire_account account = {
		.monotonic_ns = monotonic_ns(),
		.collections = since(zero.collections, (int64_t)rb_gc_count()),
		.major = since(zero.major, counter(MAJOR_COUNT)),
		.gc_ns = gc_ns,
		.allocated_objects = since(zero.allocated, counter(ALLOCATED)),
		.heap_slots = counter(SLOTS),
		.flags = flags | lasting_flags,
	};

	if (ring)
		ring_post(ring, &account, sizeof(account));
}

void gc_account_post(void)
{
	post(since(zero.time_ms, counter(TIME_MS)) * NS_PER_MS, 0);
}

void gc_account_post_exact(void)
{
	post(since(zero.time_ns, ask_ruby(call_total_time)), WIRE_ACCOUNT_EXACT);
}

void gc_account_flag(enum wire_account_flag flag)
{
	lasting_flags |= flag;
}
