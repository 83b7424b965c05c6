/*
 * The files in a file: itself, or the members of an archive and of the archives in that. Members
 * are unpacked into one unnamed scratch file, so no name in an archive is ever used as a path.
 */
#pragma once

#include "base/scratch_file.h"
#include "input/byte_stream.h"

struct member {
	char *name;
	const char *path; /* The name, if it is opened by that; NULL if it is in `extent`. */
	struct extent extent;
	bool cut;
	char *problem; /* Why it could not be unpacked; or NULL. */

	/* Found when it is cut into parts. */
	int64_t broken_entries,
		first_broken_line; /* Those that hold GC output, and were left out. */
	bool may_be_one_process; /* Although its prefixes make it several. */
};

/* Starts zeroed. Members never move. */
struct members {
	ARRAY(struct member *) list;
	struct scratch_file store;
};

/* Unless it can be opened again by its name, the descriptor must stay open. */
[[nodiscard]] struct error *members_add(struct members *members, int fd, const char *name,
					bool opens_by_name);
void members_deinit(struct members *members);

/* Replaces the member's content with a copy of that file. The descriptor stays the caller's. */
[[nodiscard]] struct error *members_replace(struct members *members, struct member *member, int fd);

[[nodiscard]] struct error *member_open(const struct member *member, struct byte_stream **ret);
