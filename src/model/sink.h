/*
 * Captures and readers hand events to a sink, and know nothing else of where they go.
 *
 * A process comes before its other events, and again whenever more is known of it. Its pauses come
 * in order of time, or with HAS_LOCAL_HEAPS those of each Ractor do. A collection comes once, after
 * its pauses. Strings are lent for the call. A sink that fails keeps the error for its owner to
 * fetch.
 */
#pragma once

#include "base/memory.h"
#include "model/model.h"
#include "model/profile.h"

enum event_type {
	EVENT_PROCESS,
	EVENT_PAUSE,
	EVENT_COLLECTION,
	EVENT_COLLECTION_SO_FAR, /* A collection that is still going on. It will be sent again. */
	EVENT_SPAN,
	EVENT_TOTALS,
	EVENT_COUNTER,
	EVENT_FRAME,
	EVENT_STACK,
	EVENT_SAMPLE,
	EVENT_SOURCE_TEXT,
	EVENT_NOTE,
	EVENT_REQUEST,
};

struct event {
	enum event_type type;
	union {
		const void *any;
		const struct process *process;
		const struct pause *pause;
		const struct collection *collection;
		const struct span *span;
		const struct totals *totals;
		const struct counter *counter;
		const struct frame *frame;
		const struct stack *stack;
		const struct sample *sample;
		const struct source_text *source_text;
		const struct note *note;
		const struct request *request;
	};
};

struct sink {
	void (*accept)(void *self, struct event event);
	void *self;
};

static inline void sink_send(struct sink sink, enum event_type type, const void *value)
{
	sink.accept(sink.self, (struct event){ .type = type, .any = value });
}

/* A note of the severity NOTE_INFO, and one of NOTE_WARNING. */
PRINTF_LIKE(4)
void sink_note(struct sink sink, int64_t process, const char *code, const char *format, ...);
PRINTF_LIKE(4)
void sink_warn(struct sink sink, int64_t process, const char *code, const char *format, ...);

/* For functions like these two. The note gets the text, and a count of 1. */
void sink_send_note(struct sink sink, struct note note, const char *format, va_list args);

/* The id of the process that an event belongs to. */
int64_t event_process(struct event event);

/* A stretch of time, both ends included. */
struct time_range {
	int64_t start_ns, end_ns;
};

/* The time that an event covers, or all of time if unknown. False if it is not about a time. */
bool event_time_range(struct event event, struct time_range *range);

/*
 * Narrows events to the time from `since_ns` up to `until_ns`, and returns false for one to leave
 * out. A pause is kept, whole, if it overlaps that time. A collection that began earlier becomes
 * EXTENT_UNDER_WAY, in *room. A request is kept only if all of it lies inside, since it would
 * otherwise lack some of its pauses.
 */
bool event_narrow(struct event *event, int64_t since_ns, int64_t until_ns, struct collection *room);

/* Tells whether events of that time are wanted. It is asked only after all processes were sent. */
struct time_filter {
	bool (*wants)(void *self, struct time_range time); /* NULL for all times. */
	void *self;
};

#define ALL_TIMES ((struct time_filter){ NULL, NULL })

/* Room for the value of any event. */
union any_event {
	struct process process;
	struct pause pause;
	struct collection collection;
	struct span span;
	struct totals totals;
	struct counter counter;
	struct frame frame;
	struct stack stack;
	struct sample sample;
	struct source_text source_text;
	struct note note;
	struct request request;
};

/* The same event for another process. Its value is put in *copy. */
struct event event_with_process(struct event event, int64_t process, union any_event *copy);

/* Passes each event on to all of its outputs. Starts zeroed. */
struct fan_out {
	struct sink outputs[12];
	size_t count;
};

void fan_out_add(struct fan_out *fan, struct sink output);
struct sink fan_out_sink(struct fan_out *fan);
