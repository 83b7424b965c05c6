#include "base/spill.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"

#define BLOCK_VALUES 8192
#define BLOCK_BYTES ((ssize_t)(BLOCK_VALUES * sizeof(int64_t)))

static void write_block(struct spill_file *file, struct spill_list *list)
{
	if (!file->open) {
		file->fd = file_open_scratch();
		file->open = file->fd >= 0;
	}
	if (!file->open || !file_write_all(file->fd, list->recent.items, BLOCK_BYTES)) {
		file->failed = true;
		return;
	}
	*ARRAY_PUSH(list->block_offsets) = file->size;
	file->size += BLOCK_BYTES;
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
		if (pread(file->fd, block, BLOCK_BYTES, *offset) != BLOCK_BYTES)
			return false;
		visit(context, block, BLOCK_VALUES);
	}
	visit(context, list->recent.items, list->recent.count);
	return true;
}

void spill_list_deinit(struct spill_list *list)
{
	free(list->recent.items);
	free(list->block_offsets.items);
}

void spill_file_deinit(struct spill_file *file)
{
	if (file->open)
		close(file->fd);
}
