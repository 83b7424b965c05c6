#include "ruby/thread_hook.h"

#include <errno.h>
#include <unistd.h>

#include "common/sampler.h"
#include "ruby/gc/ractor_heaps.h"
#include "ruby/gc/ractors.h"
#include "ruby/vm.h"

static void *hook;
static bool inherited;

/* Hook-safe. From Ruby 3.3, each time that a thread of any Ractor gets the VM lock. */
static void on_thread_resumed(uint32_t, const void *, void *)
{
	int saved_errno = errno;

	ractors_notice_thread();
	ractor_heaps_notice_thread();
	if (sampler_announce_thread(gettid()))
		vm_request_job();
	errno = saved_errno;
}

/*
 * Hook-safe. Before 3.3, for the threads of one Ractor. Ruby 3.2 has the hook above, but calls it
 * before a new thread can take a job.
 */
static void on_thread_begin(uint32_t, VALUE, VALUE, ID, VALUE)
{
	if (sampler_announce_thread(gettid()))
		vm_request_job();
}

void thread_hook_enable(bool on)
{
	if (vm_api_version() < 303) {
		rb_remove_event_hook(on_thread_begin);
		if (on)
			rb_add_event_hook(on_thread_begin, RUBY_EVENT_THREAD_BEGIN, vm_nil);
	} else if (on && !hook) {
		hook = rb_internal_thread_add_event_hook(on_thread_resumed, RUBY_THREAD_RESUMED,
							 NULL);
	} else if (!on && hook && !inherited) {
		rb_internal_thread_remove_event_hook(hook);
		hook = NULL;
	}
}

/* Removing the hook takes a lock, which a thread of the parent may have held during the fork. */
void thread_hook_on_fork_in_child(void)
{
	inherited = hook != NULL;
}
