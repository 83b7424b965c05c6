#include "ruby/gc/ractors.h"

#include <stdlib.h>
#include <string.h>

#include "common/sampler.h"
#include "common/session.h"
#include "ruby/allocations/object_sampler.h"
#include "ruby/gc/gc_counters.h"
#include "ruby/gc/gc_hooks.h"
#include "ruby/gc/ractor_heaps.h"
#include "ruby/objects.h"
#include "ruby/thread_hook.h"
#include "ruby/vm.h"

#define BOOT_PATIENCE_MS 1000

enum survey { SURVEY_PENDING, SURVEY_DONE, SURVEY_FAILED };

static struct {
	_Atomic enum survey survey;
	_Atomic bool seen, may_be_running, hooks_were_removed;
	bool traced; /* Calls of Ractor.new come to on_ractor_new. */
	VALUE tracepoint;
	void *first_ractor_key; /* A Ractor-local variable that only the first Ractor has set. */
} ractors;

static bool ruby_has_the_bug(void)
{
	long teeny = strtol(strrchr(ruby_version, '.') + 1, NULL, 10);

	return (vm_api_version() == 301 && teeny <= 3) || (vm_api_version() == 302 && teeny <= 2);
}

/*
 * Runs before and after Ractor.new. The trace point stays on: the Rubies with the bug do not
 * survive one that disables itself.
 */
static void on_ractor_new(VALUE, void *)
{
	if (ruby_has_the_bug()) {
		gc_hooks_remove();
		object_sampler_remove_hook();
		ractors.hooks_were_removed = true;
	}
	if (!ractors.seen && session_ring() && ractor_current_id())
		thread_hook_enable(true);
	ractors.seen = ractors.may_be_running = true;
	/* Before 3.3, no hook tells of another Ractor's threads. */
	if (vm_api_version() < 303)
		sampler_announce_threads();
	gc_account_post();
	vm_request_job();
}

/* A trace point aimed at one method slows no other, and changes no class or backtrace. */
static void trace_ractor_new(void)
{
	VALUE options = rb_hash_new();

	if (!ractors.tracepoint) {
		ractors.tracepoint = rb_tracepoint_new(vm_nil, RUBY_EVENT_CALL | RUBY_EVENT_RETURN,
						       on_ractor_new, NULL);
		rb_gc_register_mark_object(ractors.tracepoint);
	}
	rb_hash_aset(options, vm_symbol("target"), method_object(rb_cRactor, "new"));
	method_call(ractors.tracepoint, "enable", options);
	ractors.traced = true;
}

void ractors_prepare(void)
{
	ractors.survey = SURVEY_PENDING;
	if (ractors.first_ractor_key)
		return;

	void *key = rb_ractor_local_storage_ptr_newkey(NULL);
	rb_ractor_local_storage_ptr_set(key, &ractors);
	ractors.first_ractor_key = key;
}

/* An attach can come while Ruby boots, before it has loaded the methods that it writes in Ruby. */
static void await_ractor_methods(void)
{
	for (int ms = 0; ms < BOOT_PATIENCE_MS &&
			 !rb_method_boundp(object_method_class(rb_cRactor), rb_intern("count"), 0);
	     ms++)
		rb_thread_wait_for((struct timeval){ .tv_usec = 1000 });
}

void ractors_survey(enum occasion occasion)
{
	await_ractor_methods();
	/*
	 * Tracing discards a JIT's code. At launch there is none yet, and before 3.3 our GC hooks
	 * discard it anyway.
	 */
	if (!ractors.traced && (occasion == OCCASION_LAUNCH || vm_api_version() < 303))
		trace_ractor_new();
	ractors.may_be_running = rb_num2ll(method_call(rb_cRactor, "count", 0)) > 1;
	if (ractors.may_be_running)
		ractors.seen = true;
	else
		ractors.hooks_were_removed = false;
}

void ractors_finish_survey(bool succeeded)
{
	ractors.survey = succeeded ? SURVEY_DONE : SURVEY_FAILED;
}

bool ractors_await_survey(void)
{
	return ruby_has_the_bug() && ractors.survey == SURVEY_PENDING;
}

enum wire_refusal ractors_refusal(void)
{
	if (!ruby_has_the_bug())
		return WIRE_ACCEPTED;
	if (ractors.may_be_running)
		return WIRE_REFUSED_RACTORS;
	return ractors.survey == SURVEY_DONE ? WIRE_ACCEPTED : WIRE_REFUSED_NO_GUARD;
}

bool ractors_need_thread_hook(void)
{
	return (!ractors.traced && vm_api_version() >= 303) ||
	       (ractors.seen && ractor_current_id());
}

void ractors_notice_other(void)
{
	ractors.seen = true;
}

void ractors_notice_thread(void)
{
	if (ractors.seen || !ruby_native_thread_p() ||
	    rb_ractor_local_storage_ptr(ractors.first_ractor_key))
		return;
	ractors.seen = true;
	vm_request_job();
}

bool ractors_were_seen(void)
{
	return ractors.seen || (&ruby_single_main_ractor && !ruby_single_main_ractor);
}

uint64_t ractors_account_flags(void)
{
	uint64_t every_heap = ractor_heaps_are_all_hooked() ? WIRE_ACCOUNT_EVERY_HEAP : 0;

	if (ractors_were_seen())
		return WIRE_ACCOUNT_RACTORS | every_heap |
		       (ractors.hooks_were_removed ? WIRE_ACCOUNT_RACTOR_GUARD : 0);
	return every_heap | (ractors.survey == SURVEY_DONE ? WIRE_ACCOUNT_NO_RACTORS : 0);
}

/* Only the thread that forked goes on in the child. */
void ractors_on_fork_in_child(void)
{
	ractors.may_be_running = ractors.hooks_were_removed = false;
	if (ractors.survey == SURVEY_PENDING)
		ractors.survey = SURVEY_FAILED;
}
