/* The lines behind a difference in allocations, after `bench --allocations`. */
#pragma once

#include "compare/results.h"
#include "output/format/section.h"

/* Adds nothing unless they were sampled. */
void comparison_build_allocations(struct section *section, const struct results *results);

/* null unless they were sampled. */
json_t *comparison_allocations_json(const struct results *results);
