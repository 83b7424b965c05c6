#include "ruby/ractor_guard.h"

#include <stdlib.h>
#include <string.h>

#include "ruby/gc_counters.h"
#include "ruby/gc_hooks.h"
#include "ruby/vm.h"

static VALUE tracepoint;
static bool armed;

static bool ruby_has_the_bug(void)
{
	long teeny = strtol(strrchr(ruby_version, '.') + 1, NULL, 10);

	return (vm_api_version() == 301 && teeny <= 3) || (vm_api_version() == 302 && teeny <= 2);
}

/* The trace point stays on: these Rubies do not survive one that disables itself. */
static void before_ractor_new(VALUE, void *)
{
	gc_hooks_remove();
	gc_account_flag(WIRE_ACCOUNT_RACTOR_GUARD);
	gc_account_post();
}

/* A trace point aimed at one method slows no other, and changes no class or backtrace. */
static VALUE arm(VALUE)
{
	VALUE ractor = rb_path2class("Ractor");

	if (rb_num2ll(rb_funcallv(ractor, rb_intern("count"), 0, NULL)) > 1)
		return false;
	if (armed)
		return true;
	if (!tracepoint) {
		tracepoint = rb_tracepoint_new(vm_nil, RUBY_EVENT_CALL, before_ractor_new, NULL);
		rb_gc_register_mark_object(tracepoint);
	}

	VALUE options = rb_hash_new();
	rb_hash_aset(options, vm_symbol("target"), rb_obj_method(ractor, vm_symbol("new")));
	rb_funcallv_kw(tracepoint, rb_intern("enable"), 1, &options, 1);
	armed = true;
	return true;
}

bool ractor_guard_arm(void)
{
	VALUE safe;

	return !ruby_has_the_bug() || (vm_try(arm, 0, &safe) && safe);
}
