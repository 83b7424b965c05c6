/*
 * The stub is two pages that stay in an attached Ruby and serve every later attach: the code in
 * stub_*.S, and a mailbox. `arm` runs on a held thread and asks Ruby for a postponed job, which is
 * async-signal-safe. The job runs at Ruby's next safe point, where it can load and call the agent.
 */
#pragma once

/* Offsets in the mailbox. The first are addresses of functions; those that Ruby lacks are 0. */
#define STUB_IS_RUBY_THREAD 0
#define STUB_PREREGISTER 8
#define STUB_TRIGGER 16
#define STUB_REGISTER_ONE 24
#define STUB_DLOPEN 32
#define STUB_DLSYM 40
#define STUB_DLERROR 48
#define STUB_ERRNO_LOCATION 56
#define STUB_AGENT_ENTRY 64
#define STUB_LOAD_ERROR 72
#define STUB_AGENT_FD 80
#define STUB_REQUESTED 84
#define STUB_BUSY 88
#define STUB_AGENT_PATH 96
#define STUB_ENTRY_NAME 128
#define STUB_REQUEST 160

/* What `arm` gives. */
#define STUB_NOT_A_RUBY_THREAD 0
#define STUB_ARMED 1
#define STUB_JOB_TABLE_FULL 2

#ifndef __ASSEMBLER__
#include <stddef.h>

#include "wire/request.h"

struct stub_functions {
	uint64_t is_ruby_thread, preregister, trigger, register_one;
	uint64_t dlopen, dlsym, dlerror, errno_location;
};

struct stub_mailbox {
	struct stub_functions functions;
	uint64_t agent_entry, load_error;
	int32_t agent_fd; /* Plus one, so that 0 is none. The job takes and closes it. */
	uint32_t requested; /* Set by us last, and cleared by the job. */
	uint64_t busy; /* The number of jobs that are running. */
	char agent_path[32], entry_name[32];
	struct wire_request request;
};

_Static_assert(offsetof(struct stub_mailbox, agent_entry) == STUB_AGENT_ENTRY, "layout");
_Static_assert(offsetof(struct stub_mailbox, requested) == STUB_REQUESTED, "layout");
_Static_assert(offsetof(struct stub_mailbox, request) == STUB_REQUEST, "layout");

/* It starts with `arm`, which takes the mailbox. `stub_wake` takes Ruby's signal handler. */
extern const char stub_code[], stub_wake[], stub_code_end[];
#endif
