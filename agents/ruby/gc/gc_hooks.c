/*
 * Rules: a hook runs inside Ruby's collector. It reads clocks and counters and writes one record to
 * the ring; it must not allocate, lock, do I/O or raise. Any other work is left to the postponed
 * job. Every event carries the number of those that were dropped, so the recorder sees the gaps.
 * From Ruby 4.1 several Ractors can be inside a hook at once.
 */
#include "ruby/gc/gc_hooks.h"

#include <errno.h>
#include <unistd.h>

#include "common/session.h"
#include "model/measure.h"
#include "ruby/gc/gc_counters.h"
#include "ruby/gc/ractor_heaps.h"
#include "ruby/gc/ractors.h"
#include "ruby/malloc_stats.h"
#include "ruby/native/native.h"
#include "ruby/sampling/frame_names.h"
#include "ruby/sampling/pending_samples.h"
#include "ruby/sampling/sampling.h"
#include "ruby/vm.h"
#include "wire/clock.h"

#define SLOWEST_CLOCK_CALL_NS 2000
#define MOST_EARLY_EVENTS 64

struct gc_record {
	struct wire_gc_event event;
	struct wire_heap heap;
};

/* A forked child can collect before its first safe point, at which it gets its ring. */
static struct {
	bool wanted;
	size_t count;
	enum wire_type types[MOST_EARLY_EVENTS];
	struct gc_record records[MOST_EARLY_EVENTS];
} early;

static _Atomic bool installed;
static bool left_in; /* They were not taken out, and do nothing while there is no ring. */
static _Atomic uint32_t losses;
static _Atomic int64_t last_count_seen; /* Of the account's heap. */
static _Atomic bool pause_has_work; /* Ruby 3.3 also enters its collector with nothing to do. */

static enum wire_type record_type(uint32_t ruby_event)
{
	switch (ruby_event) {
	case RUBY_EVENT_GC_ENTER:
		return WIRE_GC_ENTER;
	case RUBY_EVENT_GC_START:
		return WIRE_GC_START;
	case RUBY_EVENT_GC_END_MARK:
		return WIRE_GC_END_MARK;
	case RUBY_EVENT_GC_END_SWEEP:
		return WIRE_GC_END_SWEEP;
	default:
		return WIRE_GC_EXIT;
	}
}

/*
 * Hook-safe. The CPU clock is a system call that is read midway, so a pause's two readings leave
 * out the start of the first call and the end of the second: one call in all. This returns that
 * time, as the fastest call so far. A slower one may have waited for the processor.
 */
static int64_t clock_call_ns(int64_t call_began_ns)
{
	static int64_t fastest_ns = SLOWEST_CLOCK_CALL_NS;

	fastest_ns = measure_min(fastest_ns, monotonic_ns() - call_began_ns);
	return fastest_ns;
}

/*
 * Hook-safe. Wall time is read outermost, since the program waits for the hooks too. CPU time
 * covers what Ruby's own does: from 3.3 that leaves the hooks out, and before it takes them in.
 */
static void read_event(enum wire_type type, struct wire_gc_event *event)
{
	bool entering = type == WIRE_GC_ENTER;
	bool cpu_first = entering == (vm_api_version() < 303);

	if (entering)
		event->monotonic_ns = monotonic_ns();
	if (cpu_first)
		event->thread_cpu_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
	if (cpu_first && entering)
		event->thread_cpu_ns -= clock_call_ns(event->monotonic_ns);
	if (entering)
		sampling_on_pause_begin(event->monotonic_ns);
	event->thread = (uint32_t)gettid();
	gc_counters_read_state(event);
	if (!cpu_first)
		event->thread_cpu_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
	if (!entering)
		event->monotonic_ns = monotonic_ns();
}

static bool has_heap(enum wire_type type)
{
	return type != WIRE_GC_ENTER && type != WIRE_GC_EXIT;
}

/* Hook-safe. */
static void push(struct ring *ring, enum wire_type type, const struct gc_record *record)
{
	if (ring) {
		if (!ring_push(ring, type, record,
			       has_heap(type) ? sizeof(*record) : sizeof(record->event)))
			losses++;
	} else if (early.count < MOST_EARLY_EVENTS) {
		early.types[early.count] = type;
		early.records[early.count++] = *record;
	} else {
		losses++;
	}
}

/* Hook-safe. */
static void send_event(struct ring *ring, enum wire_type type, int program_errno)
{
	struct gc_record record;

	record.event = (struct wire_gc_event){ .losses = losses };
	if (ring)
		ring_prefetch(ring);
	read_event(type, &record.event);
	if (type == WIRE_GC_START)
		record.event.clues = gc_counters_read_clues(program_errno);
	if (has_heap(type))
		gc_counters_read_heap(&record.heap);
	native_on_gc_event(type, &record.event);
	push(ring, type, &record);
	if (type == WIRE_GC_END_SWEEP && gc_account_is_of_current_heap() &&
	    malloc_stats_on_sweep_end(record.event.monotonic_ns, record.event.major_count))
		vm_request_job();
	if (gc_account_is_of_current_heap())
		last_count_seen = record.event.gc_count;
	if (type == WIRE_GC_EXIT)
		sampling_on_pause_end(record.event.monotonic_ns,
				      pause_has_work || record.event.heap);
	pause_has_work = type != WIRE_GC_ENTER || record.event.phase != WIRE_PHASE_NONE;
}

/* Hook-safe. The world is stopped, so time spent here lengthens the pause being measured. */
static void on_gc_event(uint32_t ruby_event, VALUE, VALUE, ID, VALUE)
{
	int saved_errno = errno;
	struct ring *ring = session_ring();
	enum wire_type type = record_type(ruby_event);

	/* Before 3.3, Ruby adds a pause to its own time only after the last hook. */
	if ((!ring && installed) || (type == WIRE_GC_EXIT && vm_api_version() < 303))
		vm_request_job();
	if (ring || early.wanted) {
		if (type == WIRE_GC_EXIT && gc_account_is_of_current_heap())
			gc_account_post();
		send_event(ring, type, saved_errno);
		if (type == WIRE_GC_END_MARK)
			stack_walk_let_finish();
		if (type == WIRE_GC_START)
			session_update_title();
	}
	errno = saved_errno;
}

/*
 * Hook-safe. The witness is an object of ours, and this is its mark function. Ruby calls it in
 * every collection, also in those for which it calls no hooks, as with Ractors and at exit. Posting
 * Ruby's counters here shows the recorder those collections even if the process is killed.
 */
static void on_witness_marked(void *)
{
	frame_names_on_mark();
	pending_mark();
	if (session_ring() && gc_account_is_of_current_heap() &&
	    (int64_t)rb_gc_count() != last_count_seen)
		gc_account_post();
}

void gc_hooks_init(void)
{
	static const struct rb_data_type witness = { .name = "pausewatch",
						     .mark = on_witness_marked };

	/* Ruby does not mark an object whose data is NULL. */
	rb_gc_register_mark_object(rb_data_typed_object_wrap(0, (void *)&witness, &witness));
}

void gc_hooks_install(void)
{
	/* Adding a hook can itself collect. */
	if (installed && early.wanted)
		return;
	gc_hooks_remove();
	installed = true;
	if (left_in)
		return;
	rb_add_event_hook(on_gc_event,
			  RUBY_EVENT_GC_ENTER | RUBY_EVENT_GC_START | RUBY_EVENT_GC_END_MARK |
				  RUBY_EVENT_GC_END_SWEEP | RUBY_EVENT_GC_EXIT,
			  vm_nil);
}

/*
 * Ruby counts the threads that are inside its list of hooks without a lock. With local heaps the
 * count drifts, so a hook could be freed while a Ractor runs it, or in the middle of a collection.
 */
static bool removal_is_unsafe(void)
{
	return ractor_heaps_are_local() && ractors_were_seen();
}

void gc_hooks_remove(void)
{
	left_in = (installed || left_in) && removal_is_unsafe();
	installed = early.wanted = false;
	if (!removal_is_unsafe())
		rb_remove_event_hook(on_gc_event);
}

static VALUE remove_while_stopped(void *)
{
	installed = left_in = false;
	rb_remove_event_hook(on_gc_event);
	return vm_nil;
}

void gc_hooks_prepare_for_exit(void)
{
	if (removal_is_unsafe())
		rb_vm_lock_with_barrier(remove_while_stopped, NULL);
}

void gc_hooks_keep_early_events(bool wanted)
{
	early.wanted = wanted && installed;
	early.count = 0;
}

void gc_hooks_send_early_events(void)
{
	struct ring *ring = session_ring();

	for (size_t i = 0; ring && early.wanted && i < early.count; i++)
		push(ring, early.types[i], &early.records[i]);
	early.wanted = false;
}
