/*
 * The only way in which the agent calls Ruby methods.
 *
 * Ruby delivers Thread#raise, Thread#kill and signals when a method returns. If that is a method
 * that we called, the program's exception lands in our code, and in a postponed job Ruby then
 * discards it, whatever we do. So the rule is: hooks, jobs and exit handlers use only C functions
 * that call no method, and work that needs methods is done once, through method_calls_run.
 * tests/cli/reachability.bats holds the agent to that.
 */
#pragma once

#include <stdbool.h>

#include "ruby/ruby_api.h"

enum occasion {
	/* Inside the loader's `require`, which holds back what is sent to the thread. */
	OCCASION_LAUNCH,
	/* In a job. The work gets a new Ruby thread, at which the program raises nothing. */
	OCCASION_ATTACH,
};

struct method_work {
	void (*run)(enum occasion occasion); /* It may use method_call, and may raise. */
	void (*finish)(bool succeeded); /* It may do neither. */
	int64_t patience_ns; /* How long a job waits for it; 0 for a moment. */
	_Atomic bool finished;
};

/*
 * In a job it waits a moment for the work, so that the program hardly ever sees the thread. If
 * other threads keep the VM busy, it returns before `finish` has run. *work must be static.
 * False means that the thread has a pending interrupt: ask for the job, and try again.
 */
bool method_calls_run(struct method_work *work, enum occasion occasion);

/* On the thread of one work, method_calls_run does another at once. */
bool method_calls_on_own_thread(void);

/* Only inside a method_work's `run`. `keywords` is a hash, or 0 for none. */
VALUE method_call(VALUE receiver, const char *name, VALUE keywords);
VALUE method_call_with(VALUE receiver, const char *name, VALUE argument);
VALUE method_object(VALUE receiver, const char *name);
