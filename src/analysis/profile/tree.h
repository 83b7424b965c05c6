/* The inside of a profile, shared by the files of this folder only. */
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

/* Samples of one stack within a moment. They are not independent, so they count as one. */
struct burst {
	const struct profile_node *node;
	int64_t start_ns;
	double weight;
};

struct process_state {
	struct burst bursts[WEIGHT_TYPE_COUNT];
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
	char *app_typed, *app;
	bool charges_app[WEIGHT_TYPE_COUNT];
};

/* The node whose line gets this one's self, or NULL. */
static inline const struct profile_node *node_charged(const struct profile *profile,
						      const struct profile_node *node,
						      enum weight_type weight)
{
	return node->charged_to && profile->charges_app[weight] ? node->app_node : node->charged_to;
}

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
	sum->squares += part.squares;
}

void profile_add_sample(struct profile *profile, enum weight_type type,
			struct placed_sample sample);
