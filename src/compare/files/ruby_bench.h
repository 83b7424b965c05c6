/* The JSON that ruby-bench writes: a whole comparison, or the bare result of one process. */
#pragma once

#include "base/error.h"
#include "base/json.h"
#include "compare/results.h"

bool ruby_bench_is(const json_t *root);

/* Adds the file as one round. A bare result has no name for its side, and takes the file's. */
[[nodiscard]] struct error *ruby_bench_read(json_t *root, const char *file_name,
					    const char *side_name, struct results *results);
