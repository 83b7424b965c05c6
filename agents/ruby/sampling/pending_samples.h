/*
 * Samples whose frames have no names yet. A signal handler or hook claims a slot, fills it and
 * publishes it; the job takes it, and frees it. All of these are async-signal-safe.
 */
#pragma once

#include "ruby/sampling/stack_walk.h"
#include "wire/records.h"

struct pending_allocation {
	int64_t objects, bytes;
	VALUE klass; /* 0 if it is not known; otherwise as frame_names_class takes it. */
	size_t block_count;
	struct wire_block blocks[WIRE_BLOCKS_A_SAMPLE];
};

struct pending_sample {
	_Atomic int state;
	struct wire_sample head;
	bool walked; /* Otherwise the thread had let go of the VM lock, and has no stack yet. */
	bool is_allocation;
	struct pending_allocation allocation;
	struct ruby_stack stack;
};

/* NULL if every slot is in use. */
struct pending_sample *pending_claim(void);

/* During a long call into C no job runs, so a sample is added to an equal one if there is one. */
void pending_publish(struct pending_sample *sample);

/* NULL if none is waiting. */
struct pending_sample *pending_take(void);
void pending_free(struct pending_sample *sample);
void pending_free_all(void);

/* From a mark function: keeps their frames and classes alive and in place. */
void pending_mark(void);
