#include "ruby/requests/targets.h"

#include <stdio.h>
#include <string.h>

#include "common/profile.h"
#include "model/counter_names.h"
#include "ruby/objects.h"
#include "ruby/requests/calls.h"

static const struct {
	const char *name;
	enum target_role role;
} frameworks[] = {
	{ "Puma::Configuration::ConfigMiddleware#call", ROLE_RACK },
	{ "Unicorn::HttpServer#process_client", ROLE_RACK },
	{ "Rails::Engine#call", ROLE_RAILS },
	{ "ActionController::Metal#dispatch", ROLE_CONTROLLER },
	/* By now the action is known to exist, and no callback has had the chance to halt it. */
	{ "ActionController::Instrumentation#process_action", ROLE_ACTION },
	{ "ActiveJob::Execution#perform_now", ROLE_ACTIVE_JOB },
	{ "Sidekiq::Processor#execute_job", ROLE_SIDEKIQ },
};

/* Trace points hold the addresses of these, so an entry is never given to another method. */
static struct target targets[MOST_TARGETS];
static size_t target_count;

static void tell_recorder(const char *name, bool traced)
{
	char counter[sizeof(COUNTER_REQUEST_METHOD) + REQUEST_METHOD_SIZE];

	snprintf(counter, sizeof(counter), COUNTER_REQUEST_METHOD "%s", name);
	profile_send_counter(counter, traced);
}

static void want(const char *name, enum target_role role)
{
	struct target *target = targets;
	size_t owner_length = strcspn(name, "#.");

	while (target < targets + target_count &&
	       (target->role != role || strcmp(target->name, name) != 0))
		target++;
	if (target == targets + MOST_TARGETS || !name[owner_length])
		return;
	if (target == targets + target_count) {
		*target = (struct target){ .role = role,
					   .lane = role == ROLE_CHOSEN ? (unsigned)target_count : 0,
					   .owner_length = owner_length,
					   .method = rb_intern(name + owner_length + 1) };
		snprintf(target->name, sizeof(target->name), "%s", name);
		target_count++;
		rb_gc_register_address(&target->owner);
		rb_gc_register_address(&target->code);
		rb_gc_register_address(&target->tracepoint);
	}
	target->wanted = true;
}

void targets_want(const char *methods)
{
	for (size_t i = 0; i < sizeof(frameworks) / sizeof(*frameworks); i++)
		want(frameworks[i].name, frameworks[i].role);
	while (*methods) {
		char name[REQUEST_METHOD_SIZE];
		size_t length = strcspn(methods, " ");

		snprintf(name, sizeof(name), "%.*s", (int)length, methods);
		tell_recorder(name, false);
		want(name, ROLE_CHOSEN);
		methods += length + (methods[length] == ' ');
	}
}

void targets_want_none(void)
{
	for (struct target *target = targets; target < targets + target_count; target++) {
		target->wanted = target->due = false;
		target->owner = 0;
	}
}

static VALUE method_class(const struct target *target, VALUE owner)
{
	return target->name[target->owner_length] == '.' ? object_method_class(owner) : owner;
}

static bool offer_owner(struct target *target, VALUE module)
{
	if (!target->wanted || !rb_method_boundp(method_class(target, module), target->method, 0))
		return false;
	target->owner = module;
	target->due = true;
	return true;
}

bool targets_notice_class(VALUE module)
{
	const char *name = object_text(rb_mod_name(module));
	size_t length = name ? strlen(name) : 0;
	bool any = false;

	for (struct target *target = targets; name && target < targets + target_count; target++)
		if (target->owner_length == length && !memcmp(target->name, name, length)) {
			any |= offer_owner(target, module);
			name = object_text(rb_mod_name(module));
		}
	return any;
}

bool targets_are_due(void)
{
	for (const struct target *target = targets; target < targets + target_count; target++)
		if (target->due)
			return true;
	return false;
}

/* An inherited method has the same code for classes that were not asked for. */
bool target_applies_to(const struct target *target, VALUE receiver)
{
	VALUE owner = target->owner;

	return target->role != ROLE_CHOSEN ||
	       (owner && rb_obj_is_kind_of(receiver, method_class(target, owner)));
}

/* It loads nothing: a class that waits to be autoloaded is noticed when its body ends. */
static VALUE search_owner(VALUE argument)
{
	struct target *target = (struct target *)argument;
	char path[REQUEST_METHOD_SIZE], *rest;
	VALUE scope = rb_cObject;

	snprintf(path, sizeof(path), "%.*s", (int)target->owner_length, target->name);
	for (char *part = strtok_r(path, ":", &rest); part; part = strtok_r(NULL, ":", &rest)) {
		if (rb_autoload_p(scope, rb_intern(part)) != vm_nil)
			return vm_nil;
		scope = vm_constant(scope, part);
		if (!object_is(scope, RUBY_T_CLASS) && !object_is(scope, RUBY_T_MODULE))
			return vm_nil;
	}
	offer_owner(target, scope);
	return vm_nil;
}

/* Code that was traced before stays so, since an alias may still call it. */
static VALUE trace(VALUE argument)
{
	struct target *target = (struct target *)argument;
	VALUE method = method_call_with(method_class(target, target->owner), "instance_method",
					rb_id2sym(target->method));
	VALUE code = method_call_with(rb_path2class("RubyVM::InstructionSequence"), "of", method);

	if (code == vm_nil)
		return vm_nil;
	if (code != target->code) {
		VALUE options = rb_hash_new();
		VALUE tracepoint = rb_tracepoint_new(vm_nil, RUBY_EVENT_CALL | RUBY_EVENT_RETURN,
						     on_traced_call, target);

		rb_hash_aset(options, vm_symbol("target"), method);
		method_call(tracepoint, "enable", options);
		target->tracepoint = tracepoint;
		target->code = code;
	}
	if (target->role == ROLE_CHOSEN)
		tell_recorder(target->name, true);
	return vm_nil;
}

static void warn_of(const struct target *target)
{
	char text[REQUEST_METHOD_SIZE + 80];

	snprintf(text, sizeof(text), "%.128s could not be traced, so requests may be missing.",
		 target->name);
	profile_send_note(NOTE_WARNING, "request_hook_failed", text);
}

void targets_trace(bool search)
{
	for (struct target *target = targets; target < targets + target_count; target++) {
		if (search && target->wanted)
			vm_try(search_owner, (VALUE)target, NULL);
		if (!target->due)
			continue;
		target->due = false;
		if (!vm_try(trace, (VALUE)target, NULL))
			warn_of(target);
	}
}
