#include "recording/read/references.h"

#include <stdlib.h>

struct process_ids {
	int64_t frames, stacks;
	ARRAY(bool) stack_is_lost; /* By id. It ends at the last that is. */
};

static bool is_lost(const struct process_ids *ids, int64_t stack)
{
	return (size_t)stack < ids->stack_is_lost.count && ids->stack_is_lost.items[stack];
}

static bool reach_frame(struct references *references, int64_t process, int64_t id)
{
	struct process_ids *ids = &references->by_process.items[process - 1];

	if (id - ids->frames > references->rows_lost)
		return false;
	for (; ids->frames < id; references->rows_lost--)
		sink_send(references->output, EVENT_FRAME,
			  &(struct frame){ process, ++ids->frames, FRAME_RUNTIME, "(lost)", NULL });
	return true;
}

static bool reach_stack(struct references *references, int64_t process, int64_t id)
{
	struct process_ids *ids = &references->by_process.items[process - 1];

	if (id > ids->stacks &&
	    (!reach_frame(references, process, 1) || id - ids->stacks > references->rows_lost))
		return false;
	for (; ids->stacks < id; references->rows_lost--) {
		*ARRAY_AT(ids->stack_is_lost, (size_t)++ids->stacks) = true;
		sink_send(references->output, EVENT_STACK,
			  &(struct stack){ process, ids->stacks, 0, 1, UNMEASURED });
	}
	return true;
}

static bool take_frame(struct references *references, const struct frame *frame)
{
	return frame->name && reach_frame(references, frame->process, frame->id - 1) &&
	       frame->id == ++references->by_process.items[frame->process - 1].frames;
}

static bool take_stack(struct references *references, const struct stack *stack)
{
	struct process_ids *ids = &references->by_process.items[stack->process - 1];

	if (stack->caller >= stack->id || stack->frame < 1 ||
	    !reach_frame(references, stack->process, stack->frame) ||
	    !reach_stack(references, stack->process, stack->id - 1) || stack->id != ++ids->stacks)
		return false;
	if (is_lost(ids, stack->caller))
		*ARRAY_AT(ids->stack_is_lost, (size_t)stack->id) = true;
	return true;
}

static bool pass_sample(struct references *references, struct sample sample)
{
	if (!reach_stack(references, sample.process, sample.stack))
		return false;
	if (is_lost(&references->by_process.items[sample.process - 1], sample.stack)) {
		sample.stack = 0;
		sample.type = sample.type == SAMPLE_CODE ? SAMPLE_FAILED : sample.type;
	}
	sink_send(references->output, EVENT_SAMPLE, &sample);
	return true;
}

static bool is_consistent(struct references *references, struct event event)
{
	int64_t process = event_process(event);

	switch (event.type) {
	case EVENT_NOTE:
		return event.note->text != NULL;
	case EVENT_SOURCE_TEXT:
		return !process && event.source_text->file && event.source_text->text;
	case EVENT_COUNTER:
		return process && event.counter->name;
	case EVENT_REQUEST:
		return process && event.request->name;
	case EVENT_FRAME:
		return process && take_frame(references, event.frame);
	case EVENT_STACK:
		return process && take_stack(references, event.stack);
	case EVENT_PROCESS:
	case EVENT_PAUSE:
	case EVENT_COLLECTION:
	case EVENT_COLLECTION_SO_FAR:
	case EVENT_SPAN:
	case EVENT_TOTALS:
	case EVENT_SAMPLE:
		break;
	}
	return process != 0;
}

bool references_pass(struct references *references, struct event event)
{
	union any_event room;

	if (references->is_rolling && !window_reader_translate(&references->window, &event, &room))
		return true;

	size_t process = (size_t)event_process(event);
	if (event.type == EVENT_PROCESS && process == references->by_process.count + 1)
		*ARRAY_PUSH(references->by_process) = (struct process_ids){ 0 };
	if (process > references->by_process.count || !is_consistent(references, event))
		return false;
	if (event.type == EVENT_SAMPLE)
		return pass_sample(references, *event.sample);
	references->output.accept(references->output.self, event);
	return true;
}

void references_deinit(struct references *references)
{
	ARRAY_FOR_EACH(ids, references->by_process)
		free(ids->stack_is_lost.items);
	free(references->by_process.items);
	window_reader_deinit(&references->window);
}
