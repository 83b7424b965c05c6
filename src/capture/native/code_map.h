/* Which file the machine code at each address of a process comes from. */
#pragma once

#include "base/dictionary.h"
#include "capture/native/binary.h"

struct mapped_file {
	char *path; /* As the kernel gives it, such as "/usr/lib/libc.so.6" or "[vdso]". */
	char *label; /* Stands for its functions that have no name: "[libc.so.6]". */
	uint64_t inode;
	bool was_opened;
	struct binary *binary; /* NULL if it cannot be read. */
	int64_t unnamed_ns; /* The weight of the samples in those functions. */
};

struct code_range {
	uint64_t start, end, offset;
	struct mapped_file *file;
};

/* Starts zeroed but for the pid. It keeps what it last saw when the process ends. */
struct code_map {
	pid_t pid;
	int64_t read_ns;
	ARRAY(struct code_range) ranges;
	struct dictionary files; /* Of struct mapped_file. */
};

void code_map_read(struct code_map *map);
void code_map_deinit(struct code_map *map);

/* NULL if no file is there. It reads the map again, now and then, for a library that is new. */
struct mapped_file *code_map_find(struct code_map *map, uint64_t address, uint64_t *offset);
