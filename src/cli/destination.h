/* Where results go: stdout, or a file that is replaced only once the new one is whole. */
#pragma once

#include "base/staged_file.h"

/* In the order of FORMAT_NAMES. */
enum format { FORMAT_TEXT, FORMAT_MARKDOWN, FORMAT_JSON, FORMAT_CSV, FORMAT_HTML };
#define FORMAT_NAMES "text|markdown|json|csv|html"

struct destination {
	FILE *out;
	struct staged_file file; /* For a regular file. */
	const char *stream_path; /* For a pipe or a device. */
};

/*
 * A path of NULL or "-" is stdout. The path must outlive the destination. Fails if it is one of the
 * inputs. After success, call destination_close.
 */
[[nodiscard]] struct error *destination_open(struct destination *destination, const char *path,
					     const struct strings *inputs);

/*
 * Commits the output if `err` is NULL, and discards it otherwise. Returns `err` or a write error.
 */
[[nodiscard]] struct error *destination_close(struct destination *destination, struct error *err);
