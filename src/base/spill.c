#include "base/spill.h"

#include <stdlib.h>

#define BLOCK_VALUES 8192
#define BLOCK_BYTES (BLOCK_VALUES * sizeof(int64_t))

static void write_block(struct spill_file *file, struct spill_list *list)
{
	int64_t offset = file->scratch.size;

	if (!scratch_file_append(&file->scratch, list->recent.items, BLOCK_BYTES)) {
		file->failed = true;
		return;
	}
	*ARRAY_PUSH(list->block_offsets) = offset;
	list->recent.count = 0;
}

void spill_append(struct spill_file *file, struct spill_list *list, int64_t value)
{
	if (list->recent.count == BLOCK_VALUES && !file->failed)
		write_block(file, list);
	*ARRAY_PUSH(list->recent) = value;
}

bool spill_visit(const struct spill_file *file, const struct spill_list *list, spill_visitor *visit,
		 void *context)
{
	int64_t block[BLOCK_VALUES];

	ARRAY_FOR_EACH(offset, list->block_offsets) {
		if (!scratch_file_read(&file->scratch, *offset, block, BLOCK_BYTES))
			return false;
		visit(context, block, BLOCK_VALUES);
	}
	visit(context, list->recent.items, list->recent.count);
	return true;
}

bool spill_read(const struct spill_file *file, const struct spill_list *list, size_t first,
		size_t count, int64_t *values)
{
	size_t written = list->block_offsets.count * BLOCK_VALUES;

	while (count && first < written) {
		size_t skipped = first % BLOCK_VALUES;
		size_t part = count < BLOCK_VALUES - skipped ? count : BLOCK_VALUES - skipped;
		int64_t offset = list->block_offsets.items[first / BLOCK_VALUES] +
				 (int64_t)(skipped * sizeof(*values));

		if (!scratch_file_read(&file->scratch, offset, values, part * sizeof(*values)))
			return false;
		first += part;
		values += part;
		count -= part;
	}
	if (count)
		memcpy(values, list->recent.items + (first - written), count * sizeof(*values));
	return true;
}

void spill_list_deinit(struct spill_list *list)
{
	free(list->recent.items);
	free(list->block_offsets.items);
}

void spill_file_deinit(struct spill_file *file)
{
	scratch_file_deinit(&file->scratch);
}
