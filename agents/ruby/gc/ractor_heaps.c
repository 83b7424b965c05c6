#include "ruby/gc/ractor_heaps.h"

#include <stdatomic.h>

#include "common/session.h"
#include "ruby/gc/ractor_structs.h"
#include "ruby/vm.h"
#include "wire/clock.h"
#include "wire/ruby_agent.h"

#define ANNOUNCED_SLOTS 1024

static struct {
	bool are_local;
	_Atomic bool started, all_hooked;
	void *hooked_key; /* A Ractor-local variable, set once its heap calls the hooks. */
	_Atomic uint32_t newest_at_start;
	bool found_others;
	_Atomic uint32_t announced[ANNOUNCED_SLOTS]; /* A collision only repeats a record. */
} heaps;

void ractor_heaps_init(void)
{
	if (!ractor_structs_init() || vm_api_version() < 401 || !rb_vm_lock_with_barrier ||
	    !rb_postponed_job_trigger_for_ractor)
		return;
	heaps.hooked_key = rb_ractor_local_storage_ptr_newkey(NULL);
	heaps.are_local = true;
}

static void send_job_to(const struct ruby_ractor *ractor)
{
	if (ractor->id > heaps.newest_at_start)
		heaps.newest_at_start = ractor->id;
	if (ractor == ractor_current())
		return;
	heaps.found_others = true;
	vm_request_job_in(ractor->self);
}

static VALUE send_job_to_all(void *)
{
	heaps.newest_at_start = 0;
	heaps.found_others = false;
	heaps.all_hooked = ractor_for_each(send_job_to);
	heaps.started = true;
	return vm_nil;
}

bool ractor_heaps_start(void)
{
	for (size_t i = 0; i < ANNOUNCED_SLOTS; i++)
		heaps.announced[i] = 0;
	if (!heaps.are_local)
		return false;
	rb_vm_lock_with_barrier(send_job_to_all, NULL);
	ractor_heaps_hook_current();
	return heaps.found_others;
}

static void on_no_event(uint32_t, VALUE, VALUE, ID, VALUE)
{
}

/* Each of the two calls would otherwise stop the other Ractors by itself. */
static VALUE change_hooks(void *)
{
	rb_add_event_hook(on_no_event, 0, vm_nil);
	rb_remove_event_hook(on_no_event);
	return vm_nil;
}

static bool current_needs_hooks(void)
{
	return heaps.started && !rb_ractor_local_storage_ptr(heaps.hooked_key);
}

void ractor_heaps_hook_current(void)
{
	if (!current_needs_hooks())
		return;
	rb_vm_lock_with_barrier(change_hooks, NULL);
	rb_ractor_local_storage_ptr_set(heaps.hooked_key, &heaps);
}

bool ractor_heaps_are_local(void)
{
	return heaps.are_local;
}

bool ractor_heaps_are_all_hooked(void)
{
	return heaps.all_hooked;
}

uint32_t ractor_current_id(void)
{
	const struct ruby_ractor *ractor = ractor_current();

	return ractor ? ractor->id : 0;
}

uint32_t ractor_current_heap(void)
{
	return heaps.are_local ? ractor_current_id() : 0;
}

void ractor_heaps_notice_thread(void)
{
	const struct ruby_ractor *ractor = ruby_native_thread_p() ? ractor_current() : NULL;
	struct ring *ring = session_ring();

	if (!ractor)
		return;
	if (current_needs_hooks())
		vm_request_job_in(ractor->self);

	_Atomic uint32_t *announced = &heaps.announced[ractor->id % ANNOUNCED_SLOTS];
	if (!ring || *announced == ractor->id)
		return;

	struct wire_ractor record = { monotonic_ns(), ractor->id,
				      heaps.all_hooked && ractor->id > heaps.newest_at_start };
	*announced = ractor->id;
	ring_push(ring, WIRE_RACTOR, &record, sizeof(record));
}
