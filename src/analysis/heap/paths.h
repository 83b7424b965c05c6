/* Paths such as Shop::CACHE.@items, by which a programmer finds objects. */
#pragma once

#include "model/heap_graph.h"

/* The path of no names, which stands for the roots. */
#define PATH_EMPTY 0

struct path {
	uint32_t parent, text;
};

/* A path keeps its number from one snapshot to the next. Starts zeroed. */
struct paths {
	struct text_table texts;
	struct dictionary numbers;
	ARRAY(struct path) all;
};

struct object_path {
	uint32_t path : 31; /* Its own, or else that of the nearest object that has one. */
	uint32_t is_own : 1;
};

/* Gives one for each object; the caller frees them. Sorts the graph's names. */
struct object_path *paths_find(struct paths *paths, struct heap_graph *graph);

/* The caller frees it. */
char *paths_text(const struct paths *paths, uint32_t path);

void paths_deinit(struct paths *paths);
