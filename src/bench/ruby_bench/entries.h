/* The benchmarks of a checkout of ruby-bench, with what its benchmarks.yml says of each. */
#pragma once

#include "base/error.h"

struct suite_entry {
	char *name, *script;
	char *folder; /* The name of its folder in benchmarks/; NULL for a single file. */
	char *category, *harness; /* NULL if the file gives none. */
	bool ractor, ractor_only, no_pinning;
};

struct suite_entries {
	struct suite_entry *items; /* In order of name. */
	size_t count, capacity;
};

/* `entries` starts zeroed. Call suite_entries_deinit whatever the result. */
[[nodiscard]] struct error *suite_entries_read(const char *checkout, struct suite_entries *entries);
void suite_entries_deinit(struct suite_entries *entries);
