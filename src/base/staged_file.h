/*
 * Replaces a file in one step: the new content is written under a temporary name beside it, and
 * renamed once it is whole. Readers see the old content or the new, never a part. An error or a
 * fatal signal leaves the old file as it was, and no temporary one.
 */
#pragma once

#include "base/error.h"

struct staged_file {
	FILE *out;
	char *path, *staged_path;
};

/* Only its owner can read the new file, unless the caller changes its mode. Always deinit it. */
[[nodiscard]] struct error *staged_file_open(struct staged_file *file, const char *path);

/* Closes `out` and renames the file. Fails if any write to `out` has failed. */
[[nodiscard]] struct error *staged_file_commit(struct staged_file *file);

/* Discards what was written, unless it was committed. Accepts a zeroed file. */
void staged_file_deinit(struct staged_file *file);
