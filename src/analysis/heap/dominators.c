/*
 * Lengauer and Tarjan's algorithm (1979) with path compression, which takes O(m log n) on any
 * graph. Nothing recurses, since a linked list can be millions of objects deep. A vertex is an
 * object's place in depth-first order; the roots are vertex 0.
 */
#include "analysis/heap/dominators.h"

#include <stdlib.h>

struct search {
	size_t count;
	uint32_t *objects, *parent;
	uint32_t *referrers, *referrers_end; /* As the graph keeps references. */
};

static uint32_t *new_numbers(size_t count)
{
	return must_calloc(count + 1, sizeof(uint32_t));
}

/* Returns each object's vertex, which is also 0 for one that is not reached. */
static uint32_t *search_depth_first(const struct heap_graph *graph, struct search *search)
{
	uint32_t *vertex_of = new_numbers(graph->objects.count);
	CLEANUP_FREE uint32_t *next_reference = new_numbers(graph->objects.count);
	uint32_t vertex = 0;

	search->count = 1;
	for (;;) {
		uint32_t end = graph->objects.items[search->objects[vertex]].references_end;

		if (next_reference[vertex] == end && !vertex)
			return vertex_of;
		if (next_reference[vertex] == end) {
			vertex = search->parent[vertex];
			continue;
		}

		uint32_t object = graph->references.items[next_reference[vertex]++];
		if (object == HEAP_ROOTS || vertex_of[object])
			continue;
		search->parent[search->count] = vertex;
		vertex = vertex_of[object] = (uint32_t)search->count++;
		search->objects[vertex] = object;
		next_reference[vertex] = heap_references_start(graph, object);
	}
}

/* Leaves out the references of the search's own tree, which are most of them. */
static void list_referrers(const struct heap_graph *graph, const uint32_t *vertex_of,
			   struct search *search)
{
	uint32_t *ends = search->referrers_end = new_numbers(search->count);

	for (int filling = 0; filling <= 1; filling++) {
		for (uint32_t from = 0; from < search->count; from++) {
			uint32_t object = search->objects[from];

			for (uint32_t i = heap_references_start(graph, object);
			     i < graph->objects.items[object].references_end; i++) {
				uint32_t to = vertex_of[graph->references.items[i]];

				if (!to || search->parent[to] == from)
					continue;
				if (filling)
					search->referrers[ends[to]++] = from;
				else
					ends[to + 1]++;
			}
		}
		for (size_t vertex = 0; !filling && vertex < search->count; vertex++)
			ends[vertex + 1] += ends[vertex];
		if (!filling)
			search->referrers = new_numbers(ends[search->count]);
	}
}

struct forest {
	uint32_t first_linked; /* Vertices from this one on are linked to an ancestor. */
	uint32_t *ancestor, *semidominator, *best, *path;
};

/* The vertex with the least semidominator on the linked part of the path up from this one. */
static uint32_t evaluate(struct forest *forest, uint32_t vertex)
{
	size_t depth = 0;

	if (vertex < forest->first_linked)
		return vertex;
	for (uint32_t at = vertex; forest->ancestor[at] >= forest->first_linked;
	     at = forest->ancestor[at])
		forest->path[depth++] = at;
	while (depth) {
		uint32_t at = forest->path[--depth], above = forest->ancestor[at];

		if (forest->semidominator[forest->best[above]] <
		    forest->semidominator[forest->best[at]])
			forest->best[at] = forest->best[above];
		forest->ancestor[at] = forest->ancestor[above];
	}
	return forest->best[vertex];
}

static uint32_t *find_nearest(const struct search *search)
{
	CLEANUP_FREE uint32_t *semidominator = new_numbers(search->count);
	CLEANUP_FREE uint32_t *best = new_numbers(search->count);
	CLEANUP_FREE uint32_t *path = new_numbers(search->count);
	/* A vertex waits in its semidominator's bucket. Until it leaves, `nearest` is its link. */
	CLEANUP_FREE uint32_t *bucket = new_numbers(search->count);
	uint32_t *nearest = new_numbers(search->count);
	struct forest forest = { (uint32_t)search->count, search->parent, semidominator, best,
				 path };

	for (uint32_t vertex = 0; vertex < search->count; vertex++)
		semidominator[vertex] = best[vertex] = vertex;
	for (uint32_t vertex = (uint32_t)search->count - 1; vertex; vertex--) {
		uint32_t parent = search->parent[vertex], least = parent;

		for (uint32_t i = search->referrers_end[vertex - 1];
		     i < search->referrers_end[vertex]; i++) {
			uint32_t other = semidominator[evaluate(&forest, search->referrers[i])];

			least = other < least ? other : least;
		}
		semidominator[vertex] = least;
		nearest[vertex] = bucket[least];
		bucket[least] = forest.first_linked = vertex;
		while (bucket[parent]) {
			uint32_t waiting = bucket[parent], lowest = evaluate(&forest, waiting);

			bucket[parent] = nearest[waiting];
			nearest[waiting] =
				semidominator[lowest] < semidominator[waiting] ? lowest : parent;
		}
	}
	for (uint32_t vertex = 1; vertex < search->count; vertex++)
		if (nearest[vertex] != semidominator[vertex])
			nearest[vertex] = nearest[nearest[vertex]];
	return nearest;
}

struct dominators dominators_of(const struct heap_graph *graph)
{
	struct search search = { .objects = new_numbers(graph->objects.count),
				 .parent = new_numbers(graph->objects.count) };
	uint32_t *vertex_of = search_depth_first(graph, &search);

	list_referrers(graph, vertex_of, &search);
	free(vertex_of);

	struct dominators dominators = { search.count, search.objects, find_nearest(&search) };
	free(search.parent);
	free(search.referrers);
	free(search.referrers_end);
	return dominators;
}

void dominators_deinit(struct dominators *dominators)
{
	free(dominators->objects);
	free(dominators->nearest);
}
