#include "ruby/method_calls.h"

#include <stdatomic.h>

#include "ruby/vm.h"
#include "wire/clock.h"

#define PATIENCE_NS (20 * NS_PER_MS)

static _Atomic unsigned finished_works;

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

static VALUE run_own_thread(void *work)
{
	((const struct method_work *)work)->finish(vm_try(run_at_attach, (VALUE)work, NULL));
	finished_works++;
	return vm_nil;
}

static VALUE start_own_thread(VALUE work)
{
	return rb_thread_create(run_own_thread, (void *)work);
}

static void *await_work(void *finished_before)
{
	int64_t deadline_ns = monotonic_ns() + PATIENCE_NS;

	while (finished_works == (uintptr_t)finished_before && monotonic_ns() < deadline_ns)
		nanosleep(&(struct timespec){ .tv_nsec = 100 * NS_PER_US }, NULL);
	return NULL;
}

void method_calls_run(const struct method_work *work, enum occasion occasion)
{
	uintptr_t finished_before = finished_works;

	if (occasion == OCCASION_LAUNCH)
		work->finish(vm_try(run_at_launch, (VALUE)work, NULL));
	else if (!vm_try(start_own_thread, (VALUE)work, NULL))
		work->finish(false);
	else /* Unlike its namesake without the 2, this leaves what is pending for the program. */
		rb_thread_call_without_gvl2(await_work, (void *)finished_before, NULL, NULL);
}

VALUE method_call(VALUE receiver, const char *name, VALUE keywords)
{
	return rb_funcallv_kw(receiver, rb_intern(name), keywords != 0, &keywords, keywords != 0);
}

VALUE method_object(VALUE receiver, const char *name)
{
	return rb_obj_method(receiver, vm_symbol(name));
}
