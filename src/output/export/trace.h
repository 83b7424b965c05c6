/* Trace Event JSON, written as events arrive. Memory grows with processes and threads only. */
#pragma once

#include "analysis/summary.h"

struct trace;

struct trace *trace_create(FILE *out);
void trace_destroy(struct trace *trace);
DEFINE_CLEANUP(struct trace *, trace_destroy)

struct sink trace_sink(struct trace *trace);

/* Whether nothing has been written yet. */
bool trace_is_empty(const struct trace *trace);

/* Ends a trace that is not empty, given the summary of the same events. Adds to the notes. */
void trace_finish(struct trace *trace, const struct summary *summary, struct strings *notes);
