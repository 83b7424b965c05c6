/* What each source line allocated in one process, from the samples of `bench --allocations`. */
#pragma once

#include <jansson.h>

#include "base/memory.h"

enum allocated { ALLOCATED_OBJECTS, ALLOCATED_BYTES, ALLOCATED_COUNT };

/* "objects" and "bytes". */
extern const char *const allocated_names[ALLOCATED_COUNT];

struct allocation_line {
	char *file, *method;
	int64_t number;
	/*
	 * Equal for the same code on two sides, although it has moved or lies in another checkout.
	 */
	char *key;
	double amounts[ALLOCATED_COUNT]; /* For each iteration. */
};

/* Starts zeroed, which means that nothing was sampled. */
struct allocation_lines {
	bool sampled[ALLOCATED_COUNT];
	ARRAY(struct allocation_line) lines;
};

void allocation_lines_deinit(struct allocation_lines *lines);

/* As in a results file; NULL if nothing was sampled. */
json_t *allocation_lines_json(const struct allocation_lines *lines);
/* The value may be NULL. Returns false if it is damaged. */
bool allocation_lines_read(const json_t *value, struct allocation_lines *lines);
