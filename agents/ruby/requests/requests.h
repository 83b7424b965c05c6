/*
 * Sees requests by trace points that are aimed at single methods. Unlike a prepended module, such a
 * trace point adds no frame to backtraces, no ancestor and no link to an alias chain, and never has
 * the arguments, the result or an exception in its hands. Its handler is C that calls no method, so
 * Thread#raise and Timeout cannot land in it.
 *
 * Aiming one takes methods, so it goes through method_calls.h: at the start, and whenever the body
 * of a wanted class ends. Trace points stay after a detach, and return at once: some Rubies do not
 * survive their removal while a thread is in one, and aiming them anew would discard a JIT's code.
 */
#pragma once

#include "ruby/method_calls.h"
#include "wire/clock.h"
#include "wire/request.h"

/* Calls are missed if the program goes on before the trace points are there. */
#define REQUESTS_PATIENCE_NS (3 * NS_PER_S)

/* These call no Ruby method. */
void requests_start(const struct agent_request *asked, bool is_forked_child);
void requests_stop(void);

/* For the job, and for the launch. It aims the trace points that are due. */
void requests_trace(enum occasion occasion);
