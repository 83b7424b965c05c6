/* The files that `compare` names: saved results, ruby-bench's JSON, recordings and logs. */
#pragma once

#include "base/error.h"
#include "compare/results.h"

struct compared_files {
	struct strings paths;
	/*
	 * With --vs, the number of paths that form the baseline; the rest are the candidate. Else
	 * 0.
	 */
	size_t baseline_count;
};

/* Adds the runs of all files. Fails if there are none, or if the same runs would count twice. */
[[nodiscard]] struct error *compared_files_read(const struct compared_files *files,
						struct results *results);
