/* What each side runs. */
#pragma once

#include "base/error.h"

struct benchmark {
	char *name;
	char *script; /* NULL where the sides are whole programs. */
};

/* A folder means its benchmark.rb. Call benchmark_deinit whatever the result. */
[[nodiscard]] struct error *benchmark_find(const char *path, struct benchmark *benchmark);
void benchmark_deinit(struct benchmark *benchmark);
