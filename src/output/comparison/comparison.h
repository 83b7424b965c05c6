/* A comparison, in each format. */
#pragma once

#include <jansson.h>

#include "compare/comparison.h"
#include "output/format/document.h"

void comparison_print(struct document *document, const struct comparison *comparison);
void comparison_print_csv(FILE *out, const struct comparison *comparison);
json_t *comparison_json(const struct comparison *comparison);

/* The sections of the text, which the page shows too. */
void comparison_build_sides(struct section *section, const struct results *results);
/* Adds the tables of the benchmark whose rows begin at `first`. Returns the row after them. */
const struct comparison_row *comparison_build_benchmark(struct section *section,
							const struct comparison *comparison,
							const struct comparison_row *first);
/* The failures, then comparison_notes. */
void comparison_build_notes(struct section *section, const struct comparison *comparison);

/* How to read the table, and what may be wrong with it, a sentence each. */
void comparison_notes(const struct comparison *comparison, struct strings *notes);

const char *comparison_benchmark_name(const struct comparison *comparison, size_t benchmark);
/* The runtime that a side turned out to be; NULL if unknown. */
const char *comparison_side_runtime(const struct results *results, size_t side);
