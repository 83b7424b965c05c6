/* The files that `compare` names: saved results, ruby-bench's JSON, recordings and logs. */
#pragma once

#include "base/error.h"
#include "compare/results.h"

struct compared_files {
	struct strings paths;
	/* So many paths are pooled as "baseline", and the rest as "candidate". 0 for no pooling. */
	size_t baseline_count;
};

/* Adds the runs of all files. Fails if there are none, or if the same runs would count twice. */
[[nodiscard]] struct error *compared_files_read(const struct compared_files *files,
						struct results *results);
