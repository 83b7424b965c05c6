/* The inside of a profile, shared by profile.c and charges.c only. */
#pragma once

#include "analysis/profile/profile.h"
#include "base/dictionary.h"

/* A sample whose stack and label have been looked up. */
struct placed_sample {
	struct profile_node *node;
	struct profile_label *label; /* Or NULL. */
	enum profile_row row;
	struct amount amount;
};

/* Its samples are held back until the end, since a later snapshot replaces them. */
struct snapshot {
	int64_t time_ns;
	ARRAY(struct placed_sample) samples;
};

struct process_state {
	struct snapshot snapshots[WEIGHT_TYPE_COUNT];
	/* By the process's own ids; index 0 is id 1. */
	ARRAY(struct profile_method *) frames;
	ARRAY(struct profile_node *) stacks;
};

struct profile {
	ARRAY(struct process_state) by_process;
	struct dictionary parts[PROFILE_PART_COUNT], nodes, leaves;
	struct profile_node root;
	struct amount rows[ROW_COUNT][WEIGHT_TYPE_COUNT];
};

static inline void *intern(struct dictionary *dictionary, const void *key, size_t key_size,
			   size_t size)
{
	return dictionary_find(dictionary, key, key_size)
		       ?: dictionary_add(dictionary, key, key_size, size);
}

static inline void amount_add(struct amount *sum, struct amount part)
{
	measure_add(&sum->samples, part.samples);
	measure_add(&sum->weight, part.weight);
}

void profile_add_sample(struct profile *profile, enum weight_type type,
			struct placed_sample sample);
