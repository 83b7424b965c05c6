/*
 * Where a new recording goes. It is made under a temporary name first, which proves that the
 * place is writable, and displaces the previous one only when there is something to record.
 */
#pragma once

#include "base/error.h"

struct staging {
	char *path; /* With symbolic links resolved. */
	char *staged_path; /* NULL once published. */
	int fd; /* Locked, so that a second recorder keeps off the file. */
};

/* Makes an empty recording beside the path. Call staging_deinit whatever the result. */
[[nodiscard]] struct error *staging_init(struct staging *staging, const char *path,
					 int64_t max_bytes);
[[nodiscard]] struct error *staging_publish(struct staging *staging, bool keep_previous);
void staging_deinit(struct staging *staging);

/* Do not call this while the file is open in SQLite here: closing it would drop SQLite's locks. */
bool staging_is_being_written(const char *path);
