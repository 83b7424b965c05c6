/* Pairs the calls and returns of traced methods into requests, names them, and sends them. */
#pragma once

#include "ruby/ruby_api.h"

/* Forgets the requests that are open, except those that a forked child has begun. */
void calls_start(void);
void calls_stop(void);

/* Hook-safe. A child that will be recorded may begin a request before it has its ring. */
void calls_on_fork_in_child(bool will_be_recorded);

/* Tells the recorder of the requests that were lost since it was last told. */
void calls_report_losses(void);

/* The handler of every trace point. Its data is a struct target. It calls no Ruby method. */
void on_traced_call(VALUE tracepoint, void *data);
