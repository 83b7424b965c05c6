/* What is known of a heap: a graph of objects at one moment, or sizes by band over time. */
#pragma once

#include "base/dictionary.h"
#include "model/measure.h"

/* Gives equal texts one number. Starts zeroed. */
struct text_table {
	struct dictionary numbers;
	struct strings texts;
};

uint32_t text_table_number(struct text_table *table, const char *text);
void text_table_deinit(struct text_table *table);

struct heap_object {
	int64_t bytes;
	uint32_t class_text;
	uint32_t references_end; /* Its references start where the previous object's end. */
};

/* The path of `to` is the path of `from` and then the text. It may span several references. */
struct heap_name {
	uint32_t from, to, text;
};

/* Where a snapshot is from. What a file does not say is UNMEASURED or empty. */
struct heap_origin {
	int64_t pid, unix_ns, stopped_ns;
	char description[160];
};

#define HEAP_ROOTS 0
/* So that no sum of sizes overflows. */
#define HEAP_MOST_BYTES (INT64_C(1) << 56)

/* Object HEAP_ROOTS is a placeholder that refers to the collector's roots. Starts zeroed. */
struct heap_graph {
	struct heap_origin origin;
	ARRAY(struct heap_object) objects;
	ARRAY(uint32_t) references;
	ARRAY(struct heap_name) names;
	ARRAY(uint32_t) stack_owners; /* Threads and fibers. */
	uint32_t stack_roots; /* How many of the last roots are from a stack without an owner. */
	struct text_table texts;
	struct strings notes;
};

static inline uint32_t heap_references_start(const struct heap_graph *graph, uint32_t object)
{
	return object ? graph->objects.items[object - 1].references_end : 0;
}

void heap_graph_deinit(struct heap_graph *graph);

/* A band is a kind of data, such as a constructor or a cost centre. */
struct heap_band {
	int64_t first_bytes, last_bytes, peak_bytes; /* In the first, last and largest samples. */
	int64_t open_bytes; /* In the sample that is being read. */
	/* The samples that the sizes are from, counted from 1. In a later one it was absent. */
	int64_t last_sample, peak_sample;
};

/* Starts zeroed. Samples without any band do not count. */
struct heap_bands {
	char *description;
	struct text_table names;
	ARRAY(struct heap_band) bands; /* By the number of the name. */
	ARRAY(uint32_t) open_bands;
	int64_t samples, peak_sample, first_ns, last_ns, peak_ns;
	int64_t first_bytes, last_bytes, peak_bytes;
	struct strings notes;
};

void heap_bands_add(struct heap_bands *bands, const char *name, int64_t bytes);
void heap_bands_end_sample(struct heap_bands *bands, int64_t time_ns);
/* Forgets what was added since the last sample ended. */
void heap_bands_drop_sample(struct heap_bands *bands);
void heap_bands_deinit(struct heap_bands *bands);
