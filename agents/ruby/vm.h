/* What differs between Ruby versions, behind one interface. */
#pragma once

#include <stdbool.h>

#include "ruby/ruby_api.h"

/* Its value changed in 3.2. Valid after vm_init. */
extern VALUE vm_nil;

/* Registers the agent's one job. Returns false if this Ruby has no way to run it. */
bool vm_init(rb_postponed_job *job);

/* Async-signal-safe. The job runs at the VM's next safe point, where it may allocate. */
void vm_request_job(void);

/* Hook-safe, where Ruby has rb_postponed_job_trigger_for_ractor. No other Ractor can take it. */
void vm_request_job_in(VALUE ractor);

/* 304 for Ruby 3.4. */
int vm_api_version(void);

VALUE vm_symbol(const char *name);

/* 0 if there is no such constant. */
VALUE vm_constant(VALUE scope, const char *name);

/* Whether RUBY_DESCRIPTION has this text now. Ruby renews it when a JIT is turned on. */
bool vm_description_has(const char *text);

/*
 * An exception gives false, and leaves the program's `$!` as it was. It must be our own exception,
 * so the function may call no Ruby method, except as method_calls.h allows.
 */
bool vm_try(VALUE (*function)(VALUE), VALUE argument, VALUE *result);
