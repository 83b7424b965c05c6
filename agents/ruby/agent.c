/*
 * The life of the Ruby agent: it starts when it is loaded, starts again in each forked child, and
 * stops when its recorder goes. Hooks and fork handlers only ask for the job, which does the rest.
 *
 * Nothing here calls a Ruby method: method_calls.h says why. Threads of several Ractors can run
 * the job at once, so whoever changes the agent's state first takes `busy`. Nobody waits for it,
 * since its holder may be waiting for all other threads to stop for a collection.
 */
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/profile.h"
#include "common/session.h"
#include "ruby/gc/gc_counters.h"
#include "ruby/gc/gc_hooks.h"
#include "ruby/gc/ractor_heaps.h"
#include "ruby/gc/ractors.h"
#include "ruby/malloc_stats.h"
#include "ruby/native/native.h"
#include "ruby/requests/calls.h"
#include "ruby/requests/requests.h"
#include "ruby/sampling/sampling.h"
#include "ruby/thread_hook.h"
#include "ruby/vm.h"
#include "wire/clock.h"
#include "wire/request.h"

/* Ruby calls the first on `require`; the attach stub calls the second, at a safe point. */
__attribute__((visibility("default"))) void Init_pausewatch_ruby(void);
__attribute__((visibility("default"))) void pausewatch_attach(const struct wire_request *request);

static struct {
	struct wire_request request;
	size_t collections_at_request;
	int64_t forked_ns; /* In a child that follows its parent's request; otherwise 0. */
	bool prepared, launched, running;
	_Atomic bool busy, start_is_due, survey_is_due;
} agent;

static struct wire_hello new_hello(void)
{
	struct wire_hello hello = { .runtime = "ruby", .api_version = vm_api_version() };

	snprintf(hello.runtime_version, sizeof(hello.runtime_version), "%s", ruby_version);
	snprintf(hello.description, sizeof(hello.description), "%s", ruby_description);
	return hello;
}

static void refuse(const char *address, enum wire_refusal reason)
{
	struct wire_hello hello = new_hello();

	session_refuse(address, reason, &hello);
}

static void stop(void)
{
	agent.running = false;
	requests_stop();
	native_stop();
	sampling_stop();
	thread_hook_enable(false);
	gc_hooks_remove();
	session_close();
}

/* The recorder cannot read them from /proc, since a new process title overwrites them there. */
static void send_settings(void)
{
	for (char **variable = environ; variable && *variable; variable++)
		if (!strncmp(*variable, "RUBY_GC_", strlen("RUBY_GC_")) ||
		    !strncmp(*variable, "MALLOC_ARENA_MAX=", strlen("MALLOC_ARENA_MAX=")))
			profile_send_setting(*variable);
}

static void start(void)
{
	struct wire_hello hello = new_hello();
	enum wire_refusal refusal = ractors_refusal();

	if (refusal) {
		refuse(agent.request.address, refusal);
		stop();
		return;
	}
	gc_hooks_install();
	thread_hook_enable(agent.request.asked.sample_hz || agent.request.asked.native_hz ||
			   ractors_need_thread_hook());

	bool has_other_heaps = ractor_heaps_start();
	if (has_other_heaps)
		ractors_notice_other();
	hello.monotonic_ns = agent.forked_ns;
	if (!agent.forked_ns)
		gc_account_start();
	gc_account_describe(&hello);
	hello.collections_unwatched =
		has_other_heaps ? -1
				: hello.collections_before - (int64_t)agent.collections_at_request;
	agent.running = session_open(agent.request.address, agent.request.asked.copy, &hello);
	if (!agent.running) {
		stop();
		return;
	}
	gc_hooks_send_early_events();
	ractor_heaps_notice_thread();
	gc_account_post();
	send_settings();
	malloc_stats_start(agent.request.asked.malloc_stats);
	sampling_start(&agent.request.asked);
	native_start(agent.request.asked.native_hz);
	requests_start(&agent.request.asked, agent.forked_ns != 0);
}

static VALUE do_due_work(VALUE)
{
	if (agent.start_is_due && !ractors_await_survey()) {
		agent.start_is_due = false;
		start();
	} else if (session_ring()) {
		native_refresh();
		sampling_flush();
		malloc_stats_flush();
		gc_account_post();
	} else {
		stop();
	}
	return vm_nil;
}

/* Ruby runs exit handlers in reverse, so this is the last unless the agent was attached. */
static VALUE do_exit_work(VALUE)
{
	session_update_title();
	calls_report_losses();
	sampling_flush();
	if (agent.launched) {
		native_stop();
		sampling_stop();
	}
	gc_account_post_at_exit(agent.launched);
	return vm_nil;
}

static VALUE hook_current_heap(VALUE)
{
	ractor_heaps_hook_current();
	return vm_nil;
}

/* Only running out of memory or stack can raise here. Then sampling, which allocates, ends. */
static void run_exclusively(VALUE (*work)(VALUE))
{
	if (atomic_exchange(&agent.busy, true))
		return;
	if (!vm_try(work, 0, NULL))
		sampling_give_up();
	agent.busy = false;
}

static void finish_survey(bool succeeded)
{
	ractors_finish_survey(succeeded);
	run_exclusively(do_due_work);
	/* A job that this thread asks for would end with it. */
	if (method_calls_on_own_thread())
		requests_trace(OCCASION_ATTACH);
}

static struct method_work survey = { .run = ractors_survey, .finish = finish_survey };

/* Where it need not wait for the survey, the agent starts before any more Ruby code runs. */
static void run_job(void *)
{
	int saved_errno = errno;

	if (ractor_heaps_are_local())
		vm_try(hook_current_heap, 0, NULL);
	run_exclusively(do_due_work);
	if (atomic_exchange(&agent.survey_is_due, false) &&
	    !method_calls_run(&survey, OCCASION_ATTACH)) {
		agent.survey_is_due = true;
		vm_request_job();
	}
	requests_trace(OCCASION_ATTACH);
	errno = saved_errno;
}

static void on_exit_handlers_done(VALUE)
{
	if (session_ring())
		run_exclusively(do_exit_work);
	if (agent.launched)
		gc_hooks_prepare_for_exit();
}

/* A child that goes straight on to exec, as `system` does, never runs the job and gets no entry. */
static void on_fork_in_child(void)
{
	bool was_recorded = agent.running && (session_ring() || agent.start_is_due);

	agent.busy = agent.survey_is_due = false;
	agent.start_is_due = was_recorded && agent.request.asked.follow_forks;
	calls_on_fork_in_child(agent.start_is_due && agent.request.asked.requests);
	ractors_on_fork_in_child();
	thread_hook_on_fork_in_child();
	gc_hooks_keep_early_events(agent.start_is_due);
	if (!agent.running)
		return;
	agent.forked_ns = monotonic_ns();
	gc_account_start();
	session_suspend();
	native_on_fork_in_child();
	sampling_on_fork_in_child();
	vm_request_job();
}

static enum wire_refusal prepare(void)
{
	if (agent.prepared)
		return WIRE_ACCEPTED;
	if (!vm_init(run_job))
		return WIRE_REFUSED_INTERFACE;
	if (!gc_counters_init())
		return WIRE_REFUSED_COLLECTOR;
	ractor_heaps_init();
	gc_hooks_init();
	pthread_atfork(NULL, NULL, on_fork_in_child);
	rb_set_end_proc(on_exit_handlers_done, vm_nil);
	agent.prepared = true;
	return WIRE_ACCEPTED;
}

static bool accept_request(const struct wire_request *request)
{
	enum wire_refusal refusal = session_ring() ? WIRE_REFUSED_BUSY : prepare();

	if (refusal) {
		refuse(request->address, refusal);
		return false;
	}
	ractors_prepare();
	gc_hooks_keep_early_events(false);
	agent.forked_ns = 0;
	agent.request = *request;
	agent.collections_at_request = rb_gc_count();
	agent.start_is_due = true;
	return true;
}

void Init_pausewatch_ruby(void)
{
	struct wire_request request = { .asked = request_from_environment() };
	const char *address = getenv(WIRE_ADDRESS_VARIABLE);

	if (!address)
		return;
	snprintf(request.address, sizeof(request.address), "%s", address);
	agent.launched = !agent.prepared;
	if (!accept_request(&request))
		return;
	method_calls_run(&survey, OCCASION_LAUNCH);
	requests_trace(OCCASION_LAUNCH);
}

void pausewatch_attach(const struct wire_request *request)
{
	bool already_served = session_ring() && !strcmp(request->address, agent.request.address);

	if (already_served || !session_has_listener(request->address) || !accept_request(request))
		return;
	survey.patience_ns = request->asked.requests ? REQUESTS_PATIENCE_NS : 0;
	agent.survey_is_due = true;
	run_job(NULL);
}
