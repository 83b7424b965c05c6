#include "analysis/heap/stacks.h"

enum { OWNS_STACK = 1, IS_LASTING = 2 };

/* Where the object's references from a stack begin. They go on to its end. */
static uint32_t lasting_end(const struct heap_graph *graph, const uint8_t *flags, uint32_t object)
{
	uint32_t end = graph->objects.items[object].references_end;

	if (object == HEAP_ROOTS)
		return end - graph->stack_roots;
	return flags[object] == IS_LASTING ? end : heap_references_start(graph, object);
}

static void find_lasting(const struct heap_graph *graph, uint8_t *flags)
{
	CLEANUP_FREE uint32_t *queue = must_calloc(graph->objects.count, sizeof(*queue));
	size_t queued = 1;

	flags[HEAP_ROOTS] = IS_LASTING;
	for (size_t done = 0; done < queued; done++) {
		uint32_t end = lasting_end(graph, flags, queue[done]);

		for (uint32_t i = heap_references_start(graph, queue[done]); i < end; i++) {
			uint32_t to = graph->references.items[i];

			if (!(flags[to] & IS_LASTING))
				queue[queued++] = to;
			flags[to] |= IS_LASTING;
		}
	}
}

void heap_discount_stacks(struct heap_graph *graph)
{
	CLEANUP_FREE uint8_t *flags = must_calloc(graph->objects.count, sizeof(*flags));

	ARRAY_FOR_EACH(owner, graph->stack_owners)
		flags[*owner] = OWNS_STACK;
	find_lasting(graph, flags);
	for (uint32_t object = 0; object < graph->objects.count; object++)
		for (uint32_t i = lasting_end(graph, flags, object);
		     i < graph->objects.items[object].references_end; i++)
			if (flags[graph->references.items[i]] & IS_LASTING)
				graph->references.items[i] = HEAP_ROOTS;
}
