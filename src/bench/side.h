/* One of the things being compared: "NAME::VAR=value COMMAND ARGUMENT...". */
#pragma once

#include "base/error.h"

struct side {
	char *name, *command;
	struct strings assignments, words;
};

/* Without "NAME::" the command is the name. Call side_deinit whatever the result. */
[[nodiscard]] struct error *side_parse(const char *text, struct side *side);
void side_deinit(struct side *side);

struct benchmark {
	char *name;
	char *script; /* NULL where the sides are whole programs. */
};

/* A folder means its benchmark.rb. Call benchmark_deinit whatever the result. */
[[nodiscard]] struct error *benchmark_find(const char *path, struct benchmark *benchmark);
void benchmark_deinit(struct benchmark *benchmark);
