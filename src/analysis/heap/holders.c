#include "analysis/heap/holders.h"

#include <stdlib.h>

#include "analysis/heap/dominators.h"
#include "analysis/heap/stacks.h"

struct division {
	struct holders *holders;
	const struct heap_graph *graph;
	struct dominators dominators;
	uint32_t *holder_of; /* By place in `dominators`. */
};

static uint32_t class_text(const struct division *division, uint32_t graph_text)
{
	return text_table_number(&division->holders->paths.texts,
				 division->graph->texts.texts.items[graph_text]);
}

/* A holder of several objects can have several dominators. Its parent is one above them all. */
static void add_parent(struct holder *all, uint32_t holder, uint32_t other)
{
	uint32_t *parent = &all[holder].parent;

	while (other != holder && other != *parent) {
		uint32_t *lower = other > *parent ? &other : parent;

		all[*lower].partial = true;
		*lower = all[*lower].parent;
	}
}

static uint32_t holder_at(const struct division *division, struct object_path at, uint32_t object,
			  uint32_t parent)
{
	struct holders *holders = division->holders;
	uint32_t *number = ARRAY_AT(holders->by_path, 2 * (size_t)at.path + !at.is_own);

	if (!*number) {
		*number = (uint32_t)holders->all.count;
		*ARRAY_PUSH(holders->all) = (struct holder){
			at.path, !at.is_own, false,
			class_text(division, division->graph->objects.items[object].class_text),
			parent
		};
	} else {
		add_parent(holders->all.items, *number, parent);
	}
	return *number;
}

static void divide(struct division *division, const struct object_path *paths)
{
	const struct dominators *dominators = &division->dominators;

	for (size_t place = 1; place < dominators->count; place++) {
		uint32_t object = dominators->objects[place], above = dominators->nearest[place];
		struct object_path at = paths[object];
		uint32_t holder = division->holder_of[above];

		if (at.is_own ||
		    (at.path != PATH_EMPTY && at.path != paths[dominators->objects[above]].path))
			holder = holder_at(division, at, object, holder);
		division->holder_of[place] = holder;
	}
}

static struct heap_amount amount_of(const struct heap_graph *graph, uint32_t number)
{
	const struct heap_object *object = &graph->objects.items[number];

	return (struct heap_amount){
		1, object->bytes, object->references_end - heap_references_start(graph, number)
	};
}

/* Visits the objects holder by holder, so that only the latest holding of each class is needed. */
static void count_by_class(const struct division *division, struct heap_snapshot *snapshot)
{
	struct holders *holders = division->holders;
	const struct heap_graph *graph = division->graph;
	CLEANUP_FREE uint32_t *first = must_calloc(holders->all.count, sizeof(*first));
	CLEANUP_FREE uint32_t *next = must_calloc(division->dominators.count, sizeof(*next));
	CLEANUP_FREE size_t *open = must_calloc(graph->texts.texts.count, sizeof(*open));

	for (uint32_t place = 1; place < division->dominators.count; place++) {
		next[place] = first[division->holder_of[place]];
		first[division->holder_of[place]] = place;
	}
	for (uint32_t holder = 0; holder < holders->all.count; holder++) {
		size_t earlier_holdings = holders->holdings.count;

		for (uint32_t place = first[holder]; place; place = next[place]) {
			uint32_t object = division->dominators.objects[place];
			uint32_t text = graph->objects.items[object].class_text;

			if (open[text] <= earlier_holdings) {
				*ARRAY_PUSH(holders->holdings) = (struct holding){
					.holder = holder,
					.class_text = class_text(division, text),
					.snapshot = (uint32_t)holders->snapshot_count,
				};
				open[text] = holders->holdings.count;
			}
			heap_amount_add(&holders->holdings.items[open[text] - 1].amount,
					amount_of(graph, object));
			heap_amount_add(&snapshot->total, amount_of(graph, object));
		}
	}
}

void holders_add(struct holders *holders, struct heap_graph *graph)
{
	struct heap_snapshot *snapshot = &holders->snapshots[holders->snapshot_count];

	heap_discount_stacks(graph);
	struct division division = { holders, graph, dominators_of(graph), NULL };
	CLEANUP_FREE struct object_path *paths = paths_find(&holders->paths, graph);

	(void)ARRAY_AT(holders->all, HOLDER_OF_ROOTS);
	division.holder_of = must_calloc(division.dominators.count, sizeof(uint32_t));
	divide(&division, paths);
	count_by_class(&division, snapshot);
	free(division.holder_of);
	dominators_deinit(&division.dominators);

	snapshot->origin = graph->origin;
	for (uint32_t object = 1; object < graph->objects.count; object++)
		heap_amount_add(&snapshot->unreachable, amount_of(graph, object));
	snapshot->unreachable.objects -= snapshot->total.objects;
	snapshot->unreachable.bytes -= snapshot->total.bytes;
	snapshot->unreachable.references -= snapshot->total.references;
	ARRAY_FOR_EACH(note, graph->notes)
		if (strings_find(&holders->notes, *note) == holders->notes.count)
			strings_add(&holders->notes, *note);
	holders->snapshot_count++;
}

void holders_deinit(struct holders *holders)
{
	paths_deinit(&holders->paths);
	free(holders->all.items);
	free(holders->by_path.items);
	free(holders->holdings.items);
	strings_clear(&holders->notes);
}
