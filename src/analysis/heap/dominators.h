/*
 * An object dominates another if every path from the roots to the other goes through it. So what it
 * dominates is what would be freed with it.
 */
#pragma once

#include "model/heap_graph.h"

struct dominators {
	size_t count; /* Of the objects that the roots reach, HEAP_ROOTS included. */
	uint32_t *objects; /* Those objects, each after all its dominators. */
	uint32_t *nearest; /* For each place in `objects`, the place of its nearest dominator. */
};

struct dominators dominators_of(const struct heap_graph *graph);
void dominators_deinit(struct dominators *dominators);
