#include "ruby/method_calls.h"

#include <stdatomic.h>

#include "ruby/vm.h"
#include "wire/clock.h"

#define PATIENCE_NS (20 * NS_PER_MS)

static _Atomic VALUE own_thread; /* The latest, while it runs. */

static VALUE run_at_launch(VALUE work)
{
	((const struct method_work *)work)->run(OCCASION_LAUNCH);
	return vm_nil;
}

static VALUE run_at_attach(VALUE work)
{
	((const struct method_work *)work)->run(OCCASION_ATTACH);
	return vm_nil;
}

static VALUE run_own_thread(void *argument)
{
	struct method_work *work = argument;

	own_thread = rb_thread_current();
	work->finish(vm_try(run_at_attach, (VALUE)work, NULL));
	atomic_compare_exchange_strong(&own_thread, &(VALUE){ rb_thread_current() }, 0);
	work->finished = true;
	return vm_nil;
}

static VALUE start_own_thread(VALUE work)
{
	return rb_thread_create(run_own_thread, (void *)work);
}

static void *await_work(void *argument)
{
	const struct method_work *work = argument;
	int64_t deadline_ns = monotonic_ns() + (work->patience_ns ?: PATIENCE_NS);

	while (!work->finished && monotonic_ns() < deadline_ns)
		nanosleep(&(struct timespec){ .tv_nsec = 100 * NS_PER_US }, NULL);
	return NULL;
}

static void *do_nothing(void *done)
{
	return done;
}

/*
 * From 3.2 a new thread copies its creator's Fiber storage, by a method. Nothing can be delivered
 * in that method unless another thread gets a turn there. So let the others have theirs first,
 * which starts a new time slice, and make sure that they sent nothing.
 */
static bool has_undisturbed_turn(void)
{
	return rb_thread_call_without_gvl2(do_nothing, &own_thread, NULL, NULL) &&
	       !rb_thread_interrupted(rb_thread_current());
}

bool method_calls_on_own_thread(void)
{
	return own_thread == rb_thread_current();
}

bool method_calls_run(struct method_work *work, enum occasion occasion)
{
	if (occasion == OCCASION_LAUNCH || method_calls_on_own_thread()) {
		work->finish(vm_try(occasion == OCCASION_LAUNCH ? run_at_launch : run_at_attach,
				    (VALUE)work, NULL));
		return true;
	}
	/* Before 3.3 a job cannot be put off: asked for again, it would run again at once. */
	if (vm_api_version() >= 302 && !has_undisturbed_turn() && vm_api_version() >= 303)
		return false;
	work->finished = false;
	if (!vm_try(start_own_thread, (VALUE)work, NULL))
		work->finish(false);
	else /* Unlike rb_thread_call_without_gvl, this leaves pending interrupts to the program. */
		rb_thread_call_without_gvl2(await_work, work, NULL, NULL);
	return true;
}

VALUE method_call(VALUE receiver, const char *name, VALUE keywords)
{
	return rb_funcallv_kw(receiver, rb_intern(name), keywords != 0, &keywords, keywords != 0);
}

VALUE method_call_with(VALUE receiver, const char *name, VALUE argument)
{
	return rb_funcallv_kw(receiver, rb_intern(name), 1, &argument, 0);
}

VALUE method_object(VALUE receiver, const char *name)
{
	return rb_obj_method(receiver, vm_symbol(name));
}
