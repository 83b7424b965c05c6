/* The collector's functions in a comparison, after `bench --native`. */
#pragma once

#include <jansson.h>

#include "compare/results.h"
#include "output/format/section.h"

/* Adds nothing unless they were sampled. With details, it lists every function that was tested. */
void comparison_build_functions(struct section *section, const struct results *results,
				bool details);

/* null unless they were sampled. */
json_t *comparison_functions_json(const struct results *results);
