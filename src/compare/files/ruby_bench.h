/* The JSON that ruby-bench writes: a whole comparison, or the bare result of one process. */
#pragma once

#include "base/error.h"
#include "base/json.h"
#include "compare/results.h"

/* The keys of a result that hold a JIT compiler's statistics, followed by NULL. */
extern const char *const ruby_bench_jit_keys[];

/*
 * Each count of Ractors is a benchmark of its own, as in "json (4 Ractors)". The caller frees it.
 */
char *ruby_bench_name_with_ractors(const char *benchmark, const char *count);
/* The reverse. Returns false for any other name. The caller frees both parts. */
bool ruby_bench_split_name(const char *name, char **benchmark, char **count);

bool ruby_bench_is(const json_t *root);

/* Adds the file as one round. A bare result has no name for its side, and takes the file's. */
[[nodiscard]] struct error *ruby_bench_read(json_t *root, const char *file_name,
					    const char *side_name, struct results *results);
