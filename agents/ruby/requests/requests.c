#include "ruby/requests/requests.h"

#include "common/profile.h"
#include "common/session.h"
#include "ruby/requests/calls.h"
#include "ruby/requests/targets.h"
#include "ruby/vm.h"

static struct {
	_Atomic bool on, search_is_due, tracing;
	bool hooked;
} requests;

/* It calls no Ruby method. */
static void on_class_end(uint32_t, VALUE, VALUE module, ID, VALUE)
{
	if (requests.on && targets_notice_class(module))
		vm_request_job();
}

static void tell_recorder(enum wire_type news)
{
	struct ring *ring = session_ring();

	if (ring)
		ring_push(ring, news, NULL, 0);
}

void requests_start(const struct agent_request *asked, bool is_forked_child)
{
	if (!asked->requests) {
		requests_stop();
		return;
	}
	/* A child has its parent's trace points, but not a thread that was aiming one. */
	if (is_forked_child && requests.on) {
		requests.search_is_due |= atomic_exchange(&requests.tracing, false);
	} else {
		targets_want_none();
		requests.search_is_due = true;
	}
	calls_start();
	tell_recorder(WIRE_SEES_REQUESTS);
	targets_want(asked->request_methods);
	if (!requests.hooked)
		rb_add_event_hook(on_class_end, RUBY_EVENT_END, vm_nil);
	requests.on = requests.hooked = true;
	if (requests.search_is_due || targets_are_due())
		vm_request_job();
	else
		tell_recorder(WIRE_REQUESTS_TRACED);
}

void requests_stop(void)
{
	requests.on = requests.search_is_due = false;
	calls_stop();
	targets_want_none();
	/* Only the Ractor that added a hook finds it. */
	if (requests.hooked)
		requests.hooked = !rb_remove_event_hook(on_class_end);
}

static void trace_due_targets(enum occasion)
{
	while (requests.search_is_due || targets_are_due())
		targets_trace(atomic_exchange(&requests.search_is_due, false));
}

static void finish_tracing(bool succeeded)
{
	requests.tracing = false;
	tell_recorder(WIRE_REQUESTS_TRACED);
	if (!succeeded) {
		requests_stop();
		profile_send_note(
			NOTE_WARNING, "requests_stopped",
			"Requests are missing, since the agent could not start a thread.");
	}
}

static struct method_work tracing = { .run = trace_due_targets,
				      .finish = finish_tracing,
				      .patience_ns = REQUESTS_PATIENCE_NS };

void requests_trace(enum occasion occasion)
{
	if (!requests.on || !(requests.search_is_due || targets_are_due()) ||
	    atomic_exchange(&requests.tracing, true))
		return;
	if (!method_calls_run(&tracing, occasion)) {
		requests.tracing = false;
		vm_request_job();
	}
}
