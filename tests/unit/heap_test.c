/* Dominators and holders on random graphs, against what a search without each object reaches. */
#include <stdlib.h>

#include "analysis/heap/dominators.h"
#include "analysis/heap/ranking.h"
#include "test.h"

#define MOST_OBJECTS 48
#define GRAPHS 1500
#define NOBODY UINT32_MAX

static void add_object(struct heap_graph *graph, const char *class_name, int64_t bytes)
{
	*ARRAY_PUSH(graph->objects) =
		(struct heap_object){ bytes, text_table_number(&graph->texts, class_name),
				      (uint32_t)graph->references.count };
}

/* From sparse to dense, and from mostly chains to anything. */
static struct heap_graph random_graph(uint64_t *seed)
{
	struct heap_graph graph = { 0 };
	int64_t count = 1 + random_below(seed, MOST_OBJECTS), degree = 2 + random_below(seed, 4);
	int64_t chained = random_below(seed, 4);

	for (int64_t object = 0; object < count; object++) {
		if (random_below(seed, 4) < chained)
			*ARRAY_PUSH(graph.references) = (uint32_t)((object + 1) % count);
		for (int64_t i = random_below(seed, degree) + !object; i > 0; i--)
			*ARRAY_PUSH(graph.references) = (uint32_t)random_below(seed, count);
		add_object(&graph, object % 2 ? "Odd" : "Even",
			   object ? 1 + random_below(seed, 999) : 0);
	}
	return graph;
}

/* A bit for each object that the roots reach without passing `removed`. */
static uint64_t reached_without(const struct heap_graph *graph, uint32_t removed)
{
	uint64_t reached = 1, before = 0;

	while (reached != before) {
		before = reached;
		for (uint32_t from = 0; from < graph->objects.count; from++)
			for (uint32_t i = heap_references_start(graph, from);
			     reached >> from & 1 && i < graph->objects.items[from].references_end;
			     i++)
				if (graph->references.items[i] != removed)
					reached |= UINT64_C(1) << graph->references.items[i];
	}
	return reached;
}

static int64_t bytes_of(const struct heap_graph *graph, uint64_t objects)
{
	int64_t bytes = 0;

	for (size_t i = 0; i < graph->objects.count; i++)
		bytes += objects >> i & 1 ? graph->objects.items[i].bytes : 0;
	return bytes;
}

static void an_object_dominates_what_is_lost_without_it(void **)
{
	uint64_t seed = 1;

	for (int round = 0; round < GRAPHS; round++) {
		CLEANUP(heap_graph_deinit) struct heap_graph graph = random_graph(&seed);
		CLEANUP(dominators_deinit) struct dominators found = dominators_of(&graph);
		uint64_t all = reached_without(&graph, NOBODY), dominated[MOST_OBJECTS] = { 0 };

		for (size_t place = found.count; place--;) {
			dominated[place] |= UINT64_C(1) << found.objects[place];
			assert_true(!place || found.nearest[place] < place);
			dominated[found.nearest[place]] |= dominated[place];
		}
		assert_int_equal(dominated[0], all);
		for (size_t place = 1; place < found.count; place++)
			assert_int_equal(dominated[place],
					 all & ~reached_without(&graph, found.objects[place]));
	}
}

static void a_row_has_what_would_be_freed_with_its_object(void **)
{
	uint64_t seed = 2;
	int whole_rows = 0, partial_rows = 0;

	for (int round = 0; round < GRAPHS; round++) {
		CLEANUP(heap_graph_deinit) struct heap_graph graph = random_graph(&seed);
		CLEANUP(holders_deinit) struct holders holders = { 0 };
		uint64_t all = reached_without(&graph, NOBODY);
		int64_t in_rows = 0;

		for (uint32_t object = 1; object < graph.objects.count; object += 3) {
			CLEANUP_FREE char *name = must_format("%u", object);

			*ARRAY_PUSH(graph.names) =
				(struct heap_name){ HEAP_ROOTS, object,
						    text_table_number(&graph.texts, name) };
		}
		holders_add(&holders, &graph);

		CLEANUP(heap_ranking_deinit)
		struct heap_ranking ranking = heap_rank_holders(&holders);
		assert_int_equal(ranking.total.bytes, bytes_of(&graph, all));
		ARRAY_FOR_EACH(row, ranking.rows) {
			uint32_t object = (uint32_t)strtoul(row->path, NULL, 10);
			int64_t freed = bytes_of(&graph, all & ~reached_without(&graph, object));

			in_rows += row->amount.bytes;
			if (!row->class_name)
				continue;
			assert_true(row->partial ? row->amount.bytes < freed
						 : row->amount.bytes == freed);
			*(row->partial ? &partial_rows : &whole_rows) += 1;
		}
		assert_true(in_rows <= ranking.total.bytes);
	}
	assert_true(whole_rows > GRAPHS && partial_rows > GRAPHS / 10);
}

static void a_long_list_with_links_both_ways_is_one_holder(void **)
{
	enum { LENGTH = 300000 };
	CLEANUP(heap_graph_deinit) struct heap_graph graph = { 0 };
	CLEANUP(holders_deinit) struct holders holders = { 0 };

	for (uint32_t object = 0; object < LENGTH; object++) {
		*ARRAY_PUSH(graph.references) = object + 1;
		*ARRAY_PUSH(graph.references) = object ? object - 1 : 1;
		add_object(&graph, object ? "Link" : "roots", object ? 40 : 0);
		*ARRAY_PUSH(graph.names) =
			(struct heap_name){ object, object + 1,
					    text_table_number(&graph.texts,
							      object ? ".@next" : "LIST") };
	}
	*ARRAY_PUSH(graph.references) = 1;
	add_object(&graph, "Link", 40);
	holders_add(&holders, &graph);

	CLEANUP(heap_ranking_deinit) struct heap_ranking ranking = heap_rank_holders(&holders);
	assert_int_equal(ranking.rows.count, 1);
	assert_string_equal(ranking.rows.items[0].path, "LIST");
	assert_int_equal(ranking.rows.items[0].amount.objects, LENGTH);
}

static void a_stack_holds_only_what_nothing_else_holds(void **)
{
	enum { CACHE = 1, THREAD, COPY, ITEM, OWN };
	static const uint32_t references[][3] = { [HEAP_ROOTS] = { CACHE, THREAD },
						  [CACHE] = { ITEM },
						  [THREAD] = { COPY, ITEM },
						  [COPY] = { ITEM, OWN },
						  [OWN] = { 0 } };
	CLEANUP(heap_graph_deinit) struct heap_graph graph = { 0 };
	CLEANUP(holders_deinit) struct holders holders = { 0 };

	for (uint32_t object = 0; object <= OWN; object++) {
		for (const uint32_t *to = references[object]; *to; to++)
			*ARRAY_PUSH(graph.references) = *to;
		add_object(&graph, "Any", object ? 1 << object : 0);
	}
	*ARRAY_PUSH(graph.stack_owners) = THREAD;
	*ARRAY_PUSH(graph.names) =
		(struct heap_name){ 0, CACHE, text_table_number(&graph.texts, "CACHE") };
	*ARRAY_PUSH(graph.names) =
		(struct heap_name){ 0, THREAD, text_table_number(&graph.texts, "thread") };
	holders_add(&holders, &graph);

	CLEANUP(heap_ranking_deinit) struct heap_ranking ranking = heap_rank_holders(&holders);
	assert_int_equal(ranking.rows.count, 2);
	assert_int_equal(ranking.rows.items[0].amount.bytes, 1 << THREAD | 1 << COPY | 1 << OWN);
	assert_int_equal(ranking.rows.items[1].amount.bytes, 1 << CACHE | 1 << ITEM);
	assert_int_equal(ranking.total.references, 5);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_object_dominates_what_is_lost_without_it),
		cmocka_unit_test(a_row_has_what_would_be_freed_with_its_object),
		cmocka_unit_test(a_long_list_with_links_both_ways_is_one_holder),
		cmocka_unit_test(a_stack_holds_only_what_nothing_else_holds),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
