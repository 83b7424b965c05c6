/*
 * A stack refers to objects in passing, and through stale words that merely look like references.
 * That must not hide what holds them for good.
 */
#pragma once

#include "model/heap_graph.h"

/*
 * Takes away each stack's hold on the objects that the roots reach without any stack. Such a
 * reference then leads to HEAP_ROOTS, so it still counts as work for the collector.
 */
void heap_discount_stacks(struct heap_graph *graph);
