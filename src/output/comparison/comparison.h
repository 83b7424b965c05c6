/* A comparison, in each format. */
#pragma once

#include <jansson.h>

#include "compare/comparison.h"
#include "output/format/document.h"

/* Many benchmarks or sides give one table, unless the document asks for details. */
void comparison_print(struct document *document, const struct comparison *comparison);
void comparison_print_csv(FILE *out, const struct comparison *comparison);
json_t *comparison_json(const struct comparison *comparison);

/* The sections of the text, which the page shows too. */
void comparison_build_sides(struct section *section, const struct results *results);
/* Adds the tables of the benchmark whose rows begin at `first`. Returns the row after them. */
const struct comparison_row *comparison_build_benchmark(struct section *section,
							const struct comparison *comparison,
							const struct comparison_row *first);
/* One table of the main metrics, with a row for each benchmark and side, and its notes. */
void comparison_build_overview(struct section *section, const struct comparison *comparison);
/* The failures, then comparison_notes. */
void comparison_build_notes(struct section *section, const struct comparison *comparison);

/* How to read the table, and what may be wrong with it, a sentence each. */
void comparison_notes(const struct comparison *comparison, struct strings *notes);
/* Only what may be wrong with it as a whole. Notes that give the same reason become one. */
void comparison_brief_notes(const struct comparison *comparison, struct strings *notes);

/* Adds a side's name as the heading of a column. In a terminal it is cut, to keep tables narrow. */
void comparison_add_side_heading(struct table *table, const char *name);

/* A mean, with M or G if it is large; "n/a" for NAN. */
struct label comparison_value_label(double value);
const char *comparison_benchmark_name(const struct comparison *comparison, size_t benchmark);
/* The runtime that a side turned out to be; NULL if unknown. */
const char *comparison_side_runtime(const struct results *results, size_t side);
