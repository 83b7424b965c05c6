/* What can be learnt of a JSON file in one pass and little memory, before it is parsed. */
#pragma once

#include "base/error.h"

struct json_outline {
	struct strings keys; /* The first few of the outermost object, as written. */
	size_t file_bytes;
	size_t parsed_bytes; /* About what Jansson would allocate for it. */
};

/* It does not check the syntax. The caller clears outline->keys whatever the result. */
[[nodiscard]] struct error *json_outline_read(int fd, struct json_outline *outline);
