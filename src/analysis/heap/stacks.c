#include "analysis/heap/stacks.h"

enum { OWNS_STACK = 1, HELD_WITHOUT_STACK = 2 };

/* Where the object's references from a stack begin. They go on to its end. */
static uint32_t stack_references_start(const struct heap_graph *graph, const uint8_t *flags,
				       uint32_t object)
{
	uint32_t end = graph->objects.items[object].references_end;

	if (object == HEAP_ROOTS)
		return end - graph->stack_roots;
	return flags[object] == HELD_WITHOUT_STACK ? end : heap_references_start(graph, object);
}

static void mark_held_without_stack(const struct heap_graph *graph, uint8_t *flags)
{
	CLEANUP_FREE uint32_t *queue = must_calloc(graph->objects.count, sizeof(*queue));
	size_t queued = 1;

	flags[HEAP_ROOTS] = HELD_WITHOUT_STACK;
	for (size_t done = 0; done < queued; done++) {
		uint32_t end = stack_references_start(graph, flags, queue[done]);

		for (uint32_t i = heap_references_start(graph, queue[done]); i < end; i++) {
			uint32_t to = graph->references.items[i];

			if (!(flags[to] & HELD_WITHOUT_STACK))
				queue[queued++] = to;
			flags[to] |= HELD_WITHOUT_STACK;
		}
	}
}

void heap_discount_stacks(struct heap_graph *graph)
{
	CLEANUP_FREE uint8_t *flags = must_calloc(graph->objects.count, sizeof(*flags));

	ARRAY_FOR_EACH(owner, graph->stack_owners)
		flags[*owner] = OWNS_STACK;
	mark_held_without_stack(graph, flags);
	for (uint32_t object = 0; object < graph->objects.count; object++)
		for (uint32_t i = stack_references_start(graph, flags, object);
		     i < graph->objects.items[object].references_end; i++)
			if (flags[graph->references.items[i]] & HELD_WITHOUT_STACK)
				graph->references.items[i] = HEAP_ROOTS;
}
