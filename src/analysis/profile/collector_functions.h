/* The time of the collector's own functions, by name, from the samples of `record --native`. */
#pragma once

#include "analysis/profile/profile.h"
#include "base/dictionary.h"
#include "model/collector_part.h"

/* Its index in an array by part that stands for all parts together. */
#define ALL_PARTS PART_COUNT

struct collector_caller {
	const struct collector_function *function;
	int64_t total_ns;
};

/* `self` is in its own code, and `total` includes what it calls. A recursion counts once. */
struct collector_function {
	const char *name; /* The profile's. */
	int64_t self_ns[ALL_PARTS + 1], total_ns[ALL_PARTS + 1];
	ARRAY(struct collector_caller) callers; /* The costliest first. */
	size_t open_calls; /* Used while totals are added up. */
};

struct collector_functions {
	struct dictionary by_name; /* Its values are the functions, the most self time first. */
	int64_t sampled_ns[ALL_PARTS + 1], samples;
	/* In stacks whose outermost function has a line: most, if the runtime has debug
	 * information. */
	int64_t with_lines_ns;
};

/* The result is empty without such samples. It must not outlive the profile. */
struct collector_functions collector_functions_of(const struct profile *profile);
void collector_functions_deinit(struct collector_functions *functions);
