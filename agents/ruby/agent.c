/*
 * The life of the Ruby agent: it starts when it is loaded, starts again in each forked child, and
 * stops when its recorder goes. Hooks and fork handlers only ask for the job, which does the rest.
 */
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/session.h"
#include "ruby/gc_counters.h"
#include "ruby/gc_hooks.h"
#include "ruby/lines.h"
#include "ruby/ractor_guard.h"
#include "ruby/vm.h"

/* Ruby calls the first on `require`; the attach stub calls the second, at a safe point. */
__attribute__((visibility("default"))) void Init_pausewatch_ruby(void);
__attribute__((visibility("default"))) void pausewatch_attach(const struct wire_request *request);

static struct {
	struct wire_request request;
	bool prepared, launched, running, starting;
	_Atomic bool forked;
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
	lines_stop();
	gc_hooks_remove();
	session_close();
}

static void start(void)
{
	struct wire_hello hello = new_hello();

	if (!ractor_guard_arm()) {
		refuse(agent.request.address, WIRE_REFUSED_RACTORS);
		stop();
		return;
	}
	/* These call Ruby, which may collect and then run the job, before there is a ring. */
	agent.starting = true;
	gc_hooks_install();
	gc_account_start(&hello);
	agent.running = session_open(agent.request.address, &hello);
	agent.starting = false;
	if (!agent.running) {
		stop();
		return;
	}
	gc_account_post();
	lines_start(agent.request.sample_hz);
}

static void run_job(void *)
{
	int saved_errno = errno;

	if (agent.starting)
		return;
	if (atomic_exchange(&agent.forked, false)) {
		start();
	} else if (session_ring()) {
		lines_flush();
		gc_account_post();
	} else {
		stop();
	}
	errno = saved_errno;
}

/* A child that goes straight on to exec, as `system` does, never runs the job and gets no entry. */
static void on_fork_in_child(void)
{
	if (!agent.running)
		return;
	agent.forked = agent.request.follow_forks && (session_ring() || agent.forked);
	session_suspend();
	lines_on_fork_in_child();
	vm_request_job();
}

/* Ruby runs exit handlers in reverse, so this is the last unless the agent was attached. */
static void on_exit_handlers_done(VALUE)
{
	if (!session_ring())
		return;
	session_update_title();
	lines_flush();
	if (agent.launched) {
		lines_stop();
		gc_account_flag(WIRE_ACCOUNT_FINAL);
	}
	gc_account_post_exact();
}

static enum wire_refusal prepare(void)
{
	if (agent.prepared)
		return WIRE_ACCEPTED;
	if (!vm_init(run_job))
		return WIRE_REFUSED_INTERFACE;
	if (!gc_counters_init())
		return WIRE_REFUSED_COLLECTOR;
	gc_hooks_init();
	pthread_atfork(NULL, NULL, on_fork_in_child);
	rb_set_end_proc(on_exit_handlers_done, vm_nil);
	agent.prepared = true;
	return WIRE_ACCEPTED;
}

static void serve(const struct wire_request *request)
{
	enum wire_refusal refusal = session_ring() ? WIRE_REFUSED_BUSY : prepare();

	if (refusal) {
		refuse(request->address, refusal);
		return;
	}
	agent.request = *request;
	agent.forked = false;
	start();
}

void Init_pausewatch_ruby(void)
{
	struct wire_request request = { .follow_forks = true };
	const char *address = getenv(WIRE_ADDRESS_VARIABLE);

	if (!address)
		return;
	snprintf(request.address, sizeof(request.address), "%s", address);
	request.sample_hz = (uint32_t)strtoul(getenv(WIRE_RATE_VARIABLE) ?: "0", NULL, 10);
	agent.launched = !agent.prepared;
	serve(&request);
}

void pausewatch_attach(const struct wire_request *request)
{
	bool already_served = session_ring() && !strcmp(request->address, agent.request.address);

	if (!already_served && session_has_listener(request->address))
		serve(request);
}
