#include "ruby/vm.h"

#include <limits.h>
#include <string.h>

VALUE vm_nil;
static rb_postponed_job *agent_job;
static unsigned job_handle;

bool vm_init(rb_postponed_job *job)
{
	vm_nil = rb_ary_pop(rb_ary_new());
	agent_job = job;
	if (!rb_postponed_job_preregister)
		return rb_postponed_job_register_one != NULL;
	job_handle = rb_postponed_job_preregister(0, job, NULL);
	return job_handle != UINT_MAX;
}

void vm_request_job(void)
{
	if (rb_postponed_job_preregister)
		rb_postponed_job_trigger(job_handle);
	else
		rb_postponed_job_register_one(0, agent_job, NULL);
}

void vm_request_job_in(VALUE ractor)
{
	rb_postponed_job_trigger_for_ractor(job_handle, ractor);
}

int vm_api_version(void)
{
	return ruby_api_version[0] * 100 + ruby_api_version[1];
}

VALUE vm_symbol(const char *name)
{
	return rb_id2sym(rb_intern(name));
}

VALUE vm_constant(VALUE scope, const char *name)
{
	ID id = rb_intern(name);

	return rb_const_defined_at(scope, id) ? rb_const_get_at(scope, id) : 0;
}

bool vm_description_has(const char *text)
{
	VALUE description = vm_constant(rb_cObject, "RUBY_DESCRIPTION");

	return description && rb_obj_class(description) == rb_cString &&
	       strstr(rb_string_value_ptr(&description), text);
}

bool vm_try(VALUE (*function)(VALUE), VALUE argument, VALUE *result)
{
	VALUE pending = rb_errinfo();
	int state = 0;
	VALUE value = rb_protect(function, argument, &state);

	if (state)
		rb_set_errinfo(pending);
	else if (result)
		*result = value;
	return !state;
}
