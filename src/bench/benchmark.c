#include "bench/benchmark.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/text.h"

struct error *benchmark_find(const char *path, struct benchmark *benchmark)
{
	struct stat status;
	bool folder = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
	CLEANUP_FREE char *script = must_format(folder ? "%s/benchmark.rb" : "%s", path);

	*benchmark = (struct benchmark){ .script = realpath(script, NULL) };
	if (!benchmark->script)
		return error_from_errno("cannot find the benchmark %s", script);

	CLEANUP_FREE char *copy = must_strdup(benchmark->script);
	bool named_by_folder = text_ends_with(copy, "/benchmark.rb");
	benchmark->name = must_strdup(basename(named_by_folder ? dirname(copy) : copy));
	if (text_ends_with(benchmark->name, ".rb"))
		*strrchr(benchmark->name, '.') = '\0';
	return NULL;
}

struct benchmark benchmark_of_load(const char *load)
{
	/* One iteration is many requests, so few are needed. A server's workers need every core. */
	return (struct benchmark){ .name = must_strdup("server"),
				   .load = load,
				   .unpinned = true,
				   .iterations = { .warmup = 2, .least = 5 } };
}

void benchmark_deinit(struct benchmark *benchmark)
{
	free(benchmark->name);
	free(benchmark->script);
	free(benchmark->ractors);
}

void benchmarks_deinit(struct benchmarks *benchmarks)
{
	ARRAY_FOR_EACH(benchmark, *benchmarks)
		benchmark_deinit(benchmark);
	free(benchmarks->items);
}
