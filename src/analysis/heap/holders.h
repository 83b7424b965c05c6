/*
 * Divides a heap among holders. An object belongs to the nearest of its dominators, itself
 * included, that has a path of its own. An object that is reached through one path but dominated
 * by something further up is shared, and starts a holder that is named after that path.
 */
#pragma once

#include "analysis/heap/paths.h"

#define HEAP_MOST_SNAPSHOTS 2
/* What only the roots hold, and nothing with a path reaches. */
#define HOLDER_OF_ROOTS 0

struct heap_amount {
	int64_t objects, bytes, references;
};

static inline void heap_amount_add(struct heap_amount *total, struct heap_amount part)
{
	total->objects += part.objects;
	total->bytes += part.bytes;
	total->references += part.references;
}

struct holder {
	uint32_t path;
	bool shared;
	bool partial; /* It dominates a part of a holder that is not below it. */
	uint32_t class_text; /* Of the first object at the path. */
	uint32_t parent; /* An earlier holder that dominates all of this one in each snapshot. */
};

/* The objects of one class that one holder has in one snapshot. */
struct holding {
	uint32_t holder, class_text, snapshot;
	struct heap_amount amount;
};

struct heap_snapshot {
	struct heap_origin origin;
	struct heap_amount total, unreachable;
};

/* Starts zeroed. Texts are numbered by `paths`. */
struct holders {
	struct paths paths;
	ARRAY(struct holder) all;
	ARRAY(uint32_t) by_path; /* Two for each path: the holder, and the shared one. */
	ARRAY(struct holding) holdings;
	struct heap_snapshot snapshots[HEAP_MOST_SNAPSHOTS];
	size_t snapshot_count;
	struct strings notes;
};

/*
 * Adds a snapshot; snapshot_count must be under HEAP_MOST_SNAPSHOTS. It modifies the graph, and
 * keeps no pointer into it.
 */
void holders_add(struct holders *holders, struct heap_graph *graph);
void holders_deinit(struct holders *holders);
