/*
 * Holds one process's frames and stacks back until a sample needs them. Each segment of a rolling
 * recording then stores its own copies, under new ids, and so outlives the segments before it.
 */
#pragma once

#include "model/sink.h"

/* Starts zeroed. */
struct held_stacks {
	ARRAY(struct held_frame) frames; /* Both in order of id. */
	ARRAY(struct held_stack) stacks;
	ARRAY(struct held_stack *) unstored; /* Of the sample in hand, the innermost first. */
	int64_t stored_frames, stored_stacks; /* The last ids that were given out. */
};

void held_stacks_add_frame(struct held_stacks *held, const struct frame *frame);
void held_stacks_add_stack(struct held_stacks *held, const struct stack *stack);

/* Sends the sample, after those of its frames and stacks that the segment lacks. */
void held_stacks_send_sample(struct held_stacks *held, struct sample sample, struct sink output);

/* Each marks what held_stacks_end_segment must keep. An unknown id is passed over. */
void held_stacks_keep_frame(struct held_stacks *held, int64_t id);
void held_stacks_keep_stack(struct held_stacks *held, int64_t id);
void held_stacks_end_segment(struct held_stacks *held);

void held_stacks_deinit(struct held_stacks *held);
