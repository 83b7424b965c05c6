/*
 * Turns the rows of an application's own log of requests into events of the processes that served
 * them. The events of the recordings or logs go through it first, so that it knows the processes.
 */
#pragma once

#include "base/error.h"
#include "model/sink.h"

struct request_log;

struct request_log *request_log_create(struct sink output);
void request_log_destroy(struct request_log *log);
DEFINE_CLEANUP(struct request_log *, request_log_destroy)

/* Passes events on, except recorded requests, which the log replaces. */
struct sink request_log_sink(struct request_log *log);

/* After the last event. The first row names the columns. It may change the text of the fields. */
[[nodiscard]] struct error *request_log_add_row(void *self, int64_t line, char **fields,
						size_t count);

/* Sends notes on the rows that were left out. Fails if all were. */
[[nodiscard]] struct error *request_log_finish(struct request_log *log);
