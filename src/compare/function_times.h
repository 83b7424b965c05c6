/* The time of each of the collector's functions in one run of `bench --native`, after warm-up. */
#pragma once

#include <jansson.h>

#include "base/memory.h"
#include "model/collector_part.h"

struct function_time {
	char *name;
	double self_ms[PART_COUNT]; /* In all the collections together. */
};

/* Starts zeroed, which means that the run was not sampled. */
struct function_times {
	bool sampled;
	bool names_inlined; /* The runtime had debug information. */
	int64_t collections[PART_COUNT]; /* Those in which that part was seen whole. */
	ARRAY(struct function_time) functions; /* By name, once function_times_sort has run. */
	struct strings notes; /* To be added to the results' notes. */
};

void function_times_sort(struct function_times *times);
void function_times_deinit(struct function_times *times);

/* The sum for that function, or with NULL for all. 0 if no sample fell in it. */
double function_times_ms(const struct function_times *times, const char *name,
			 enum collector_part part);

/* As a results file has them. */
json_t *function_times_json(const struct function_times *times);
/* The value may be NULL. Returns false if it is damaged. */
bool function_times_read(const json_t *value, struct function_times *times);
