/* The methods whose calls begin or name a request, and the aiming of trace points at them. */
#pragma once

#include "ruby/method_calls.h"
#include "wire/request.h"

/* Over all attaches to one process. */
#define MOST_TARGETS 48

enum target_role {
	ROLE_RACK, /* It begins a request that a controller may name. */
	ROLE_RAILS, /* The same, and tells that the application is Rails. */
	ROLE_CONTROLLER, /* These two only name the request that they are in. */
	ROLE_ACTION,
	ROLE_ACTIVE_JOB,
	ROLE_SIDEKIQ,
	ROLE_CHOSEN, /* By --request-method. */
};

struct target {
	char name[REQUEST_METHOD_SIZE]; /* "Class#method" or "Class.method". */
	enum target_role role;
	/* In one fiber, nested calls with the same lane are one request. Frameworks share 0. */
	unsigned lane;
	bool wanted, due;
	size_t owner_length;
	ID method;
	VALUE owner, code, tracepoint; /* 0 until they are found. */
};

/* These call no Ruby method. `methods` is as in struct agent_request. */
void targets_want(const char *methods);
void targets_want_none(void);
/* A class or module body has ended. Returns whether that made a target due. */
bool targets_notice_class(VALUE module);
bool targets_are_due(void);
bool target_applies_to(const struct target *target, VALUE receiver);

/* For a method_work. With `search`, it first looks for the wanted classes that exist already. */
void targets_trace(bool search);
