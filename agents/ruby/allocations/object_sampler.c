/*
 * Rules: the VM lock orders all that happens here, so sampling ends at the first Ractor. Only the
 * job puts the hook in and takes it out, since both allocate; a tick or the hook asks for the job.
 */
#include "ruby/allocations/object_sampler.h"

#include "common/profile.h"
#include "ruby/allocations/object_schedule.h"
#include "ruby/gc/gc_counters.h"
#include "ruby/gc/ractors.h"
#include "ruby/objects.h"
#include "ruby/sampling/sampling.h"
#include "ruby/vm.h"

static struct {
	_Atomic bool on;
	bool hooked, hook_is_wanted, in_job;
	VALUE counter_key;
	int64_t zero; /* Ruby's count at the start, plus the agent's own objects. */
	int64_t position, position_before_job;
	struct object_schedule schedule;
} objects;

static int64_t allocated_objects(void)
{
	return (int64_t)rb_gc_stat(objects.counter_key);
}

static VALUE class_of(VALUE object)
{
	VALUE klass = type_of(object) < RUBY_T_IMEMO ? object_method_class(object) : 0;

	return object_is(klass, RUBY_T_CLASS) ? klass : vm_nil;
}

/* Hook-safe. */
static __attribute__((noinline)) void sample_object(void *event)
{
	struct object_schedule *schedule = &objects.schedule;

	if (objects.in_job)
		return;
	if (!objects.on || ractors_were_seen()) {
		vm_request_job();
		return;
	}

	int depth = sampling_take_objects(schedule->weight, 1, class_of(rb_tracearg_object(event)));
	object_schedule_advance(schedule, depth);
}

/* Hook-safe. It runs for every object while the hook is in. */
static void on_new_object(VALUE, void *event)
{
	if (++objects.position >= objects.schedule.next)
		sample_object(event);
}

static void set_hook(bool wanted)
{
	objects.hook_is_wanted = wanted;
	if (wanted && !objects.hooked) {
		objects.hooked = true;
		rb_add_event_hook2(on_new_object, RUBY_EVENT_NEWOBJ, vm_nil,
				   RUBY_HOOK_SAFE | RUBY_HOOK_RAW_ARGUMENT);
	} else if (!wanted && objects.hooked) {
		/* Before 4.0 only the Ractor that added a hook finds it. */
		objects.hooked =
			!rb_remove_event_hook((rb_event_hook *)(void (*)(void))on_new_object);
	}
}

static void catch_up(void)
{
	struct wire_allocation unseen = { .objects = object_schedule_catch_up(&objects.schedule,
									      objects.position) };

	if (unseen.objects)
		profile_send_bare_allocation(SAMPLE_CODE, &unseen);
}

/* No job has run since the last tick asked for one, so the thread is still in one C function. */
static void sample_without_hook(void)
{
	struct object_schedule *schedule = &objects.schedule;
	int64_t weight = 0;
	uint16_t count = 0;

	for (; schedule->next <= objects.position && count < UINT16_MAX; count++) {
		weight += schedule->weight;
		object_schedule_advance(schedule, schedule->mean_depth);
	}
	if (count)
		sampling_take_objects(weight, count, 0);
}

void object_sampler_tick(void)
{
	if (!objects.on || objects.in_job || ractors_were_seen())
		return;
	if (!objects.hooked)
		objects.position = allocated_objects() - objects.zero;
	object_schedule_tick(&objects.schedule, objects.position);
	if (objects.hooked)
		return;
	if (objects.hook_is_wanted) {
		sample_without_hook();
	} else if (object_schedule_needs_hook(&objects.schedule, objects.position)) {
		catch_up();
		objects.hook_is_wanted = true;
		vm_request_job();
	}
}

void object_sampler_begin_job(void)
{
	if (objects.on && ractors_were_seen()) {
		objects.on = false;
		profile_send_note(NOTE_WARNING, "objects_stopped",
				  "Objects were not sampled from the first Ractor on. Bytes were.");
	}
	if (!objects.on)
		return;
	objects.in_job = true;
	objects.position = allocated_objects() - objects.zero;
	objects.position_before_job = objects.position;
	catch_up();
}

/* From 4.1, ZJIT throws its code away each time that the hook goes in. */
static bool must_keep_hook(void)
{
	return vm_api_version() >= 401 && vm_description_has("+ZJIT");
}

void object_sampler_end_job(void)
{
	set_hook(objects.on &&
		 (object_schedule_needs_hook(&objects.schedule, objects.position_before_job) ||
		  must_keep_hook()));
	if (!objects.on)
		return;
	objects.position = objects.position_before_job;
	objects.zero = allocated_objects() - objects.position;
	objects.in_job = false;
}

void object_sampler_start(void)
{
	struct wire_heap heap;

	gc_counters_read_heap(&heap);
	if (heap.allocated_objects < 0) {
		profile_send_note(NOTE_WARNING, "objects_not_sampled",
				  "Objects were not sampled: this Ruby does not count them.");
		return;
	}
	objects.counter_key = vm_symbol("total_allocated_objects");
	objects.zero = allocated_objects();
	object_schedule_start(&objects.schedule, (uint64_t)monotonic_ns());
	objects.on = true;
	object_sampler_begin_job();
	object_sampler_end_job();
}

void object_sampler_stop(void)
{
	objects.on = objects.in_job = false;
	set_hook(false);
}

void object_sampler_remove_hook(void)
{
	set_hook(false);
}

void object_sampler_abandon(void)
{
	objects.on = false;
}
