/* The framing of a GHC eventlog: a header that gives each type's size, then the events. */
#pragma once

#include "base/cursor.h"
#include "logs/byte_reader.h"

#define EVENTLOG_MAGIC "hdrb"

struct eventlog_event {
	uint64_t type;
	int64_t time_ns;
	struct cursor payload; /* Holds until the next event. */
};

enum eventlog_ending { EVENTLOG_WHOLE, EVENTLOG_CUT, EVENTLOG_DAMAGED };

typedef void eventlog_handler(void *context, struct eventlog_event event);

/* Hands on each whole event, in the file's order. A bad header is an error. */
[[nodiscard]] struct error *eventlog_stream(struct byte_reader input, eventlog_handler *handle,
					    void *context, enum eventlog_ending *ending);
