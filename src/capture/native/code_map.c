#include "capture/native/code_map.h"

#include <stdlib.h>

#include "os/ptrace/remote.h"
#include "wire/clock.h"

#define REREAD_NS (20 * NS_PER_MS)

static struct mapped_file *intern_file(struct code_map *map, const char *path, uint64_t inode)
{
	CLEANUP_FREE char *key = must_format("%ju %s", (uintmax_t)inode, path);
	struct mapped_file *file = dictionary_find(&map->files, key, strlen(key));

	if (file)
		return file;
	file = dictionary_add(&map->files, key, strlen(key), sizeof(*file));
	file->path = must_strdup(path);
	file->label =
		*path == '/' ? must_format("[%s]", strrchr(path, '/') + 1) : must_strdup(path);
	file->inode = inode;
	return file;
}

void code_map_read(struct code_map *map)
{
	CLEANUP(remote_deinit) struct remote remote = { .pid = map->pid, .pidfd = -1 };

	error_free(remote_read_mappings(&remote));
	map->read_ns = monotonic_ns();
	if (remote.mappings.count)
		map->ranges.count = 0;
	/* A JIT's code has no inode, and is left out. */
	ARRAY_FOR_EACH(mapping, remote.mappings) {
		if (!mapping->executable ||
		    (!mapping->inode && strcmp(mapping->path, "[vdso]") != 0))
			continue;
		*ARRAY_PUSH(map->ranges) =
			(struct code_range){ mapping->start, mapping->end, mapping->offset,
					     intern_file(map, mapping->path, mapping->inode) };
	}
}

void code_map_deinit(struct code_map *map)
{
	ARRAY_FOR_EACH(value, map->files.values) {
		struct mapped_file *file = *value;

		free(file->path);
		free(file->label);
	}
	dictionary_deinit(&map->files);
	free(map->ranges.items);
}

static const struct code_range *find_range(const struct code_map *map, uint64_t address)
{
	ARRAY_FOR_EACH(range, map->ranges)
		if (address >= range->start && address < range->end)
			return range;
	return NULL;
}

struct mapped_file *code_map_find(struct code_map *map, uint64_t address, uint64_t *offset)
{
	const struct code_range *range = find_range(map, address);

	if (!range && monotonic_ns() - map->read_ns > REREAD_NS) {
		code_map_read(map);
		range = find_range(map, address);
	}
	if (!range)
		return NULL;

	struct mapped_file *file = range->file;
	if (!file->was_opened && file->inode)
		file->binary = binary_open(map->pid, file->path, file->inode);
	file->was_opened = true;
	*offset = address - range->start + range->offset;
	return file;
}
