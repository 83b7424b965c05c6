/* An unnamed file in TMPDIR that only grows. It is created when it is first needed. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Starts zeroed. */
struct scratch_file {
	int fd; /* Meaningful only if is_open. Others may read it with pread. */
	int64_t size;
	bool is_open;
};

/* These return false with errno set. After a failed append, the file is as it was before. */
bool scratch_file_ensure_open(struct scratch_file *file);
bool scratch_file_append(struct scratch_file *file, const void *bytes, size_t size);
bool scratch_file_read(const struct scratch_file *file, int64_t offset, void *bytes, size_t size);

void scratch_file_deinit(struct scratch_file *file);
