/*
 * Charges each collection of one process to the stacks that caused it.
 *
 * A pause stops whichever line happens to run, and one long pause would outweigh a thousand short
 * ones. So a collection's time is shared out among the samples of what filled the heap before it:
 * objects or bytes, as its cause tells. Without such samples, the stacks that met its pauses stand
 * in for them. Only an explicit collection goes to the stack that began it.
 */
#pragma once

#include "model/sink.h"
#include "runtimes/runtime.h"

/* Samples of one weight type that a collection may be charged to, in order of time. */
struct candidates {
	struct candidate *items;
	size_t count, capacity;
};

/* Starts zeroed but for the first three fields. */
struct gc_charges {
	struct sink sink;
	int64_t process;
	const struct runtime *runtime;
	struct candidates pauses, objects, bytes;
	bool samples_bytes; /* If not, `bytes` has the stacks where malloc began collections. */
	bool keeps_ages; /* They tell which request a sample is of, but keep rows from merging. */
	ARRAY(struct waiting_collection) waiting;
	size_t due; /* How many of them were already waiting at the last checkpoint. */
	int64_t newest_stack_ns, previous_start_ns, previous_major_ns;
};

/* Takes note of a sample of objects or bytes, or of the stack that met a pause. */
void gc_charges_add_sample(struct gc_charges *charges, const struct sample *sample);
void gc_charges_add_collection(struct gc_charges *charges, const struct collection *collection);

/* Samples can come after their collection. This charges those whose samples must be in by now. */
void gc_charges_checkpoint(struct gc_charges *charges);
void gc_charges_finish(struct gc_charges *charges);
void gc_charges_visit_stacks(const struct gc_charges *charges, struct id_visitor in_use);
void gc_charges_deinit(struct gc_charges *charges);
