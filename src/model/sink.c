#include "model/sink.h"

#include <string.h>

void sink_note(struct sink sink, int64_t process, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	CLEANUP_FREE char *text = must_vformat(format, args);
	va_end(args);
	sink_send(sink, EVENT_NOTE, &(struct note){ .process = process, .text = text });
}

int64_t event_process(struct event event)
{
	/* It is the first field of every kind of event. */
	return *(const int64_t *)event.any;
}

struct event event_with_process(struct event event, int64_t process, union any_event *copy)
{
	static const size_t sizes[] = {
		[EVENT_PROCESS] = sizeof(struct process),
		[EVENT_PAUSE] = sizeof(struct pause),
		[EVENT_COLLECTION] = sizeof(struct collection),
		[EVENT_COLLECTION_SO_FAR] = sizeof(struct collection),
		[EVENT_SPAN] = sizeof(struct span),
		[EVENT_TOTALS] = sizeof(struct totals),
		[EVENT_FRAME] = sizeof(struct frame),
		[EVENT_STACK] = sizeof(struct stack),
		[EVENT_SAMPLE] = sizeof(struct sample),
		[EVENT_SOURCE_TEXT] = sizeof(struct source_text),
		[EVENT_NOTE] = sizeof(struct note),
	};

	memcpy(copy, event.any, sizes[event.type]);
	memcpy(copy, &process, sizeof(process));
	event.any = copy;
	return event;
}

void fan_out_add(struct fan_out *fan, struct sink output)
{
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
