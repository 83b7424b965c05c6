/* What each side runs. */
#pragma once

#include "base/error.h"

/* How long each process of a benchmark iterates. */
struct iteration_plan {
	size_t warmup;
	size_t least; /* Measured iterations. */
	int64_t least_ns; /* More are measured until they have taken this long. */
};

struct benchmark {
	char *name;
	char *script; /* NULL where the sides are whole programs. */
	char *ractors; /* In how many Ractors its block runs, in digits; NULL for a plain call. */
	const char *load; /* The command that loads the sides, if they are servers. */
	bool unpinned;
	struct iteration_plan iterations;
};

struct benchmarks {
	struct benchmark *items;
	size_t count, capacity;
};

/* A folder means its benchmark.rb. Call benchmark_deinit whatever the result. */
[[nodiscard]] struct error *benchmark_find(const char *path, struct benchmark *benchmark);
/* A benchmark of servers, with the default iterations. The command must outlive it. */
struct benchmark benchmark_of_load(const char *load);
void benchmark_deinit(struct benchmark *benchmark);
void benchmarks_deinit(struct benchmarks *benchmarks);
