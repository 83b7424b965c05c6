#include "model/sink.h"

#include <assert.h>
#include <string.h>

void sink_send_note(struct sink sink, struct note note, const char *format, va_list args)
{
	CLEANUP_FREE char *text = must_vformat(format, args);

	note.text = text;
	note.count = 1;
	sink_send(sink, EVENT_NOTE, &note);
}

void sink_note(struct sink sink, int64_t process, const char *code, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	sink_send_note(sink, (struct note){ .process = process, .code = code }, format, args);
	va_end(args);
}

void sink_warn(struct sink sink, int64_t process, const char *code, const char *format, ...)
{
	struct note note = { .process = process, .code = code, .severity = NOTE_WARNING };
	va_list args;

	va_start(args, format);
	sink_send_note(sink, note, format, args);
	va_end(args);
}

static bool set_range(struct time_range *range, int64_t start_ns, int64_t length_ns)
{
	*range = measured(start_ns)
			 ? (struct time_range){ start_ns, start_ns + measure_max(0, length_ns) }
			 : (struct time_range){ 0, MEASURE_MAX };
	return true;
}

bool event_time_range(struct event event, struct time_range *range)
{
	switch (event.type) {
	case EVENT_PAUSE:
		return set_range(range, event.pause->start_ns, event.pause->paused.wall_ns);
	case EVENT_COLLECTION:
	case EVENT_COLLECTION_SO_FAR:
		return set_range(range, event.collection->start_ns,
				 event.collection->end_ns - event.collection->start_ns);
	case EVENT_SPAN:
		return set_range(range, event.span->start_ns, event.span->wall_ns);
	case EVENT_REQUEST:
		return set_range(range, event.request->start_ns, event.request->wall_ns);
	case EVENT_COUNTER:
		return set_range(range, event.counter->time_ns, 0);
	case EVENT_SAMPLE:
		return set_range(range, event.sample->start_ns,
				 event.sample->type == SAMPLE_PAUSE ? event.sample->weight : 0);
	case EVENT_PROCESS:
	case EVENT_TOTALS:
	case EVENT_FRAME:
	case EVENT_STACK:
	case EVENT_SOURCE_TEXT:
	case EVENT_NOTE:
		break;
	}
	return false;
}

bool event_narrow(struct event *event, int64_t since_ns, int64_t until_ns, struct collection *room)
{
	struct time_range time;

	if (!event_time_range(*event, &time))
		return true;
	if (event->type == EVENT_REQUEST && (time.start_ns < since_ns || time.end_ns > until_ns))
		return false;
	if (event->type == EVENT_COLLECTION && event->collection->start_ns < since_ns) {
		*room = *event->collection;
		room->extent = EXTENT_UNDER_WAY;
		event->collection = room;
	}
	return time.start_ns < until_ns && (time.start_ns >= since_ns || time.end_ns > since_ns);
}

int64_t event_process(struct event event)
{
	/* It is the first field of every kind of event. */
	return *(const int64_t *)event.any;
}

static size_t value_size(enum event_type type)
{
	switch (type) {
	case EVENT_PROCESS:
		return sizeof(struct process);
	case EVENT_PAUSE:
		return sizeof(struct pause);
	case EVENT_COLLECTION:
	case EVENT_COLLECTION_SO_FAR:
		return sizeof(struct collection);
	case EVENT_SPAN:
		return sizeof(struct span);
	case EVENT_TOTALS:
		return sizeof(struct totals);
	case EVENT_COUNTER:
		return sizeof(struct counter);
	case EVENT_FRAME:
		return sizeof(struct frame);
	case EVENT_STACK:
		return sizeof(struct stack);
	case EVENT_SAMPLE:
		return sizeof(struct sample);
	case EVENT_SOURCE_TEXT:
		return sizeof(struct source_text);
	case EVENT_NOTE:
		return sizeof(struct note);
	case EVENT_REQUEST:
		return sizeof(struct request);
	}
	return 0;
}

struct event event_with_process(struct event event, int64_t process, union any_event *copy)
{
	memcpy(copy, event.any, value_size(event.type));
	memcpy(copy, &process, sizeof(process));
	event.any = copy;
	return event;
}

void fan_out_add(struct fan_out *fan, struct sink output)
{
	assert(fan->count < ARRAY_SIZE(fan->outputs));
	fan->outputs[fan->count++] = output;
}

static void pass_to_all(void *self, struct event event)
{
	const struct fan_out *fan = self;

	for (size_t i = 0; i < fan->count; i++)
		fan->outputs[i].accept(fan->outputs[i].self, event);
}

struct sink fan_out_sink(struct fan_out *fan)
{
	return (struct sink){ .accept = pass_to_all, .self = fan };
}
