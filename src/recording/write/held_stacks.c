#include "recording/write/held_stacks.h"

#include <stdlib.h>

/* The first member of both. The capture's ids have 32 bits. */
struct held_id {
	uint32_t id;
	bool is_kept;
	int64_t stored; /* Its id in this segment; 0 until a sample needs it. */
};

struct held_frame {
	struct held_id ids;
	enum frame_type type;
	char *name, *file;
};

struct held_stack {
	struct held_id ids;
	uint32_t caller, frame;
	int64_t line;
};

static int compare_ids(const void *a, const void *b)
{
	return measure_compare(((const struct held_id *)a)->id, ((const struct held_id *)b)->id);
}

static void *find(int64_t id, const void *items, size_t count, size_t item_size)
{
	struct held_id wanted = { .id = (uint32_t)id };

	return id && count ? bsearch(&wanted, items, count, item_size, compare_ids) : NULL;
}

static struct held_frame *find_frame(const struct held_stacks *held, int64_t id)
{
	return find(id, held->frames.items, held->frames.count, sizeof(struct held_frame));
}

static struct held_stack *find_stack(const struct held_stacks *held, int64_t id)
{
	return find(id, held->stacks.items, held->stacks.count, sizeof(struct held_stack));
}

void held_stacks_add_frame(struct held_stacks *held, const struct frame *frame)
{
	*ARRAY_PUSH(held->frames) = (struct held_frame){ .ids.id = (uint32_t)frame->id,
							 .type = frame->type,
							 .name = must_strdup(frame->name),
							 .file = must_strdup(frame->file) };
}

void held_stacks_add_stack(struct held_stacks *held, const struct stack *stack)
{
	*ARRAY_PUSH(held->stacks) = (struct held_stack){ .ids.id = (uint32_t)stack->id,
							 .caller = (uint32_t)stack->caller,
							 .frame = (uint32_t)stack->frame,
							 .line = stack->line };
}

static void store_call(struct held_stacks *held, int64_t process, struct held_stack *stack,
		       int64_t caller, struct sink output)
{
	struct held_frame *frame = find_frame(held, stack->frame);

	if (!frame->ids.stored) {
		frame->ids.stored = ++held->stored_frames;
		sink_send(output, EVENT_FRAME,
			  &(struct frame){ process, frame->ids.stored, frame->type, frame->name,
					   frame->file });
	}
	stack->ids.stored = ++held->stored_stacks;
	sink_send(output, EVENT_STACK,
		  &(struct stack){ process, stack->ids.stored, caller, frame->ids.stored,
				   stack->line });
}

/* Returns the stack's id in this segment, or 0 if a part of it is not held. */
static int64_t store_stack(struct held_stacks *held, int64_t process, int64_t id,
			   struct sink output)
{
	struct held_stack *stack;

	held->unstored.count = 0;
	for (; (stack = find_stack(held, id)) && !stack->ids.stored; id = stack->caller) {
		if (!find_frame(held, stack->frame))
			return 0;
		*ARRAY_PUSH(held->unstored) = stack;
	}
	if (id && !stack)
		return 0;

	int64_t stored = stack ? stack->ids.stored : 0;
	while (held->unstored.count) {
		stack = held->unstored.items[--held->unstored.count];
		store_call(held, process, stack, stored, output);
		stored = stack->ids.stored;
	}
	return stored;
}

void held_stacks_send_sample(struct held_stacks *held, struct sample sample, struct sink output)
{
	int64_t stored = store_stack(held, sample.process, sample.stack, output);

	if (sample.stack && !stored && sample.type == SAMPLE_CODE)
		sample.type = SAMPLE_FAILED;
	sample.stack = stored;
	sink_send(output, EVENT_SAMPLE, &sample);
}

void held_stacks_keep_frame(struct held_stacks *held, int64_t id)
{
	struct held_frame *frame = find_frame(held, id);

	if (frame)
		frame->ids.is_kept = true;
}

void held_stacks_keep_stack(struct held_stacks *held, int64_t id)
{
	for (struct held_stack *stack; (stack = find_stack(held, id)) && !stack->ids.is_kept;
	     id = stack->caller) {
		stack->ids.is_kept = true;
		held_stacks_keep_frame(held, stack->frame);
	}
}

static void release_frame(struct held_frame *frame)
{
	free(frame->name);
	free(frame->file);
}

void held_stacks_end_segment(struct held_stacks *held)
{
	size_t frames = 0, stacks = 0;

	ARRAY_FOR_EACH(frame, held->frames) {
		if (!frame->ids.is_kept) {
			release_frame(frame);
			continue;
		}
		frame->ids = (struct held_id){ .id = frame->ids.id };
		held->frames.items[frames++] = *frame;
	}
	ARRAY_FOR_EACH(stack, held->stacks) {
		if (!stack->ids.is_kept)
			continue;
		stack->ids = (struct held_id){ .id = stack->ids.id };
		held->stacks.items[stacks++] = *stack;
	}
	held->frames.count = frames;
	held->stacks.count = stacks;
	if (!frames)
		held_stacks_deinit(held);
}

void held_stacks_deinit(struct held_stacks *held)
{
	ARRAY_FOR_EACH(frame, held->frames)
		release_frame(frame);
	free(held->frames.items);
	free(held->stacks.items);
	free(held->unstored.items);
	*held = (struct held_stacks){ .stored_frames = held->stored_frames,
				      .stored_stacks = held->stored_stacks };
}
