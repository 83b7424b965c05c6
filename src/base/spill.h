/*
 * Lists of numbers that may outgrow memory. Each list keeps its last block in memory, and all
 * share one scratch file for the rest. Where that file cannot be written, a list simply grows.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"
#include "base/scratch_file.h"

/* Starts zeroed. */
struct spill_file {
	struct scratch_file scratch;
	bool failed;
};

/* Starts zeroed. */
struct spill_list {
	ARRAY(int64_t) recent;
	ARRAY(int64_t) block_offsets;
};

typedef void spill_visitor(void *context, const int64_t *values, size_t count);

void spill_append(struct spill_file *file, struct spill_list *list, int64_t value);
/* Returns false if the scratch file could not be read back. */
bool spill_visit(const struct spill_file *file, const struct spill_list *list, spill_visitor *visit,
		 void *context);
/* Copies values that the list has, from the index `first` on. It fails in the same way. */
bool spill_read(const struct spill_file *file, const struct spill_list *list, size_t first,
		size_t count, int64_t *values);
void spill_list_deinit(struct spill_list *list);
void spill_file_deinit(struct spill_file *file);
