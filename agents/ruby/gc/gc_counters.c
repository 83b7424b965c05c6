#include "ruby/gc/gc_counters.h"

#include <errno.h>
#include <string.h>

#include "common/session.h"
#include "ruby/gc/ractor_heaps.h"
#include "ruby/gc/ractors.h"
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
	REMEMBERED,
	COUNTER_COUNT,
};

static const char *const counter_names[COUNTER_COUNT] = {
	[MAJOR_COUNT] = "major_gc_count",     [TIME_MS] = "time",
	[SLOTS] = "heap_available_slots",     [LIVE_SLOTS] = "heap_live_slots",
	[MARKED_SLOTS] = "heap_marked_slots", [OLD_OBJECTS] = "old_objects",
	[PAGES] = "heap_allocated_pages",     [ALLOCATED] = "total_allocated_objects",
	[COMPACTIONS] = "compact_count",      [REMEMBERED] = "remembered_wb_unprotected_objects",
};

static const char *const cause_names[] = { WIRE_CAUSE_NAMES };
#define CAUSE_COUNT (sizeof(cause_names) / sizeof(cause_names[0]))

/* Ruby raises on a key that it does not know, which a hook must never do: such a key stays 0. */
static VALUE counter_keys[COUNTER_COUNT];
static VALUE cause_symbols[CAUSE_COUNT];
static VALUE state_key, cause_key, major_cause_key, immediate_sweep_key;
static VALUE marking_symbol, sweeping_symbol;
static int64_t page_bytes;

static struct {
	int64_t collections, major, time_ms, allocated, slots;
	uint32_t heap;
} zero;
static struct wire_account latest; /* For the Ractors that cannot read that heap's counters. */
static int64_t collections_at_exit;
static uint64_t exit_flags;

static VALUE known_key(VALUE hash, const char *name)
{
	VALUE key = vm_symbol(name);

	return rb_hash_lookup2(hash, key, hash) == hash ? 0 : key;
}

static int64_t find_page_bytes(void)
{
	VALUE constants = vm_constant(rb_mGC, "INTERNAL_CONSTANTS");
	VALUE size = constants ? rb_hash_lookup2(constants, vm_symbol("HEAP_PAGE_SIZE"), 0) : 0;

	return size ? rb_num2ll(size) : -1;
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
	immediate_sweep_key = known_key(info, "immediate_sweep");
	page_bytes = find_page_bytes();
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

	event->ractor = ractor_current_id();
	event->heap = ractor_current_heap();
	event->gc_count = (int64_t)rb_gc_count();
	event->major_count = (uint32_t)counter(MAJOR_COUNT);
	event->cause = cause(cause_key);
	event->major_cause = cause(major_cause_key);
	event->phase = state == marking_symbol    ? WIRE_PHASE_MARK
		       : state == sweeping_symbol ? WIRE_PHASE_SWEEP
						  : WIRE_PHASE_NONE;
}

uint8_t gc_counters_read_clues(int program_errno)
{
	const char *file = rb_sourcefile();
	uint8_t clues = 0;

	if (immediate_sweep_key && rb_gc_latest_gc_info(immediate_sweep_key))
		clues |= WIRE_CLUE_IMMEDIATE_SWEEP;
	if (vm_api_version() >= 304 && (!file || strcmp(file, "<internal:gc>") != 0))
		clues |= WIRE_CLUE_NOT_GC_START;
	if (program_errno == EMFILE || program_errno == ENFILE)
		clues |= WIRE_CLUE_NO_DESCRIPTORS;
	return clues;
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
	heap->remembered_unprotected = counter(REMEMBERED);
}

void gc_account_start(void)
{
	zero.time_ms = counter(TIME_MS);
	zero.major = counter(MAJOR_COUNT);
	zero.collections = (int64_t)rb_gc_count();
	zero.allocated = counter(ALLOCATED);
	zero.slots = counter(SLOTS);
	zero.heap = ractor_current_heap();
	latest = (struct wire_account){ .heap_slots = zero.slots };
	collections_at_exit = -1;
	exit_flags = 0;
}

void gc_account_describe(struct wire_hello *hello)
{
	hello->heap_page_bytes = page_bytes;
	hello->collections_before = zero.collections;
	hello->allocated_before = zero.allocated;
	hello->heap_slots = zero.slots;
	hello->heap = zero.heap;
}

bool gc_account_is_of_current_heap(void)
{
	return ractor_current_heap() == zero.heap;
}

static int64_t since(int64_t before, int64_t now)
{
	return before < 0 || now < before ? -1 : now - before;
}

static struct wire_account read_account(void)
{
	return (struct wire_account){
		.collections = since(zero.collections, (int64_t)rb_gc_count()),
		.major = since(zero.major, counter(MAJOR_COUNT)),
		.gc_ms = since(zero.time_ms, counter(TIME_MS)),
		.allocated_objects = since(zero.allocated, counter(ALLOCATED)),
		.heap_slots = counter(SLOTS),
	};
}

void gc_account_post(void)
{
	struct ring *ring = session_ring();
	struct wire_account account = latest;

	if (gc_account_is_of_current_heap())
		latest = account = read_account();
	account.monotonic_ns = monotonic_ns();
	account.collections_at_exit = collections_at_exit;
	account.flags = exit_flags | ractors_account_flags();
	if (ring)
		ring_post(ring, &account, sizeof(account));
}

void gc_account_post_at_exit(bool is_last_handler)
{
	if (gc_account_is_of_current_heap())
		collections_at_exit = since(zero.collections, (int64_t)rb_gc_count());
	exit_flags = is_last_handler ? WIRE_ACCOUNT_FINAL : 0;
	gc_account_post();
}
