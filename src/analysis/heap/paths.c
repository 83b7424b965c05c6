#include "analysis/heap/paths.h"

#include <stdlib.h>

#include "wire/heap_records.h"

/* Bounds the memory for paths. Further objects are counted with the object that refers to them. */
#define MOST_PATHS 500000

struct search {
	struct paths *paths;
	const struct heap_graph *graph;
	struct object_path *found;
	uint32_t *queue;
	size_t queued;
};

/* So that `@left.@right.@left` does not cut one tree into many small holders. */
static bool may_extend(const struct paths *paths, struct path step)
{
	size_t depth = 0;

	for (uint32_t at = step.parent; at != PATH_EMPTY; at = paths->all.items[at].parent) {
		if (paths->all.items[at].text == step.text || ++depth == HEAP_DEEPEST_PATH)
			return false;
	}
	return paths->all.count < MOST_PATHS;
}

/* PATH_EMPTY if there is to be no such path. */
static uint32_t extend(struct paths *paths, uint32_t parent, const char *text)
{
	if (!*text)
		return parent;

	struct path step = { parent, text_table_number(&paths->texts, text) };
	uint32_t *number = dictionary_find(&paths->numbers, &step, sizeof(step));
	if (number || !may_extend(paths, step))
		return number ? *number : PATH_EMPTY;
	number = dictionary_add(&paths->numbers, &step, sizeof(step), sizeof(*number));
	*number = (uint32_t)paths->all.count;
	*ARRAY_PUSH(paths->all) = step;
	return *number;
}

static bool is_found(const struct search *search, uint32_t object)
{
	return object == HEAP_ROOTS || search->found[object].path != PATH_EMPTY;
}

static int compare_names(const void *a, const void *b)
{
	const struct heap_name *x = a, *y = b;

	if (x->from != y->from)
		return x->from < y->from ? -1 : 1;
	return (x->text > y->text) - (x->text < y->text);
}

static size_t first_name_from(const struct heap_graph *graph, uint32_t object)
{
	size_t low = 0, high = graph->names.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (graph->names.items[middle].from < object)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static void follow_names(struct search *search, uint32_t from)
{
	const struct heap_graph *graph = search->graph;
	const struct heap_object *objects = graph->objects.items;

	for (size_t i = first_name_from(graph, from);
	     i < graph->names.count && graph->names.items[i].from == from; i++) {
		struct heap_name name = graph->names.items[i];
		bool is_same_structure = from != HEAP_ROOTS &&
					 objects[from].class_text == objects[name.to].class_text;

		if (is_found(search, name.to) || is_same_structure)
			continue;

		uint32_t path = extend(search->paths, search->found[from].path,
				       graph->texts.texts.items[name.text]);
		if (path == PATH_EMPTY)
			continue;
		search->found[name.to] = (struct object_path){ path, true };
		search->queue[search->queued++] = name.to;
	}
}

static void follow_references(struct search *search, uint32_t from)
{
	const struct heap_graph *graph = search->graph;

	for (uint32_t i = heap_references_start(graph, from);
	     i < graph->objects.items[from].references_end; i++) {
		uint32_t to = graph->references.items[i];

		if (is_found(search, to))
			continue;
		search->found[to].path = search->found[from].path;
		search->queue[search->queued++] = to;
	}
}

struct object_path *paths_find(struct paths *paths, struct heap_graph *graph)
{
	CLEANUP_FREE uint32_t *queue = must_calloc(graph->objects.count, sizeof(*queue));
	struct search search = { paths, graph,
				 must_calloc(graph->objects.count, sizeof(*search.found)), queue,
				 1 };

	(void)ARRAY_AT(paths->all, PATH_EMPTY);
	if (graph->names.count)
		qsort(graph->names.items, graph->names.count, sizeof(struct heap_name),
		      compare_names);
	for (size_t i = 0; i < search.queued; i++)
		follow_names(&search, queue[i]);
	for (size_t i = 1; i < search.queued; i++)
		follow_references(&search, queue[i]);
	return search.found;
}

char *paths_text(const struct paths *paths, uint32_t path)
{
	char *text = must_strdup("");

	for (uint32_t at = path; at != PATH_EMPTY; at = paths->all.items[at].parent) {
		CLEANUP_FREE char *rest = text;

		text = must_format("%s%s", paths->texts.texts.items[paths->all.items[at].text],
				   rest);
	}
	return text;
}

void paths_deinit(struct paths *paths)
{
	text_table_deinit(&paths->texts);
	dictionary_deinit(&paths->numbers);
	free(paths->all.items);
}
