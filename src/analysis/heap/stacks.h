/*
 * A thread's stack refers to objects briefly, and conservative marking also takes stale words for
 * references. Either would make an object look shared, and hide its real holder.
 */
#pragma once

#include "model/heap_graph.h"

/*
 * Removes each reference from a stack to an object that the roots also reach without any stack. The
 * reference is redirected to HEAP_ROOTS, so that it still counts as marking work.
 */
void heap_discount_stacks(struct heap_graph *graph);
