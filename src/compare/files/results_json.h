/* Parses a file of benchmark results, ours or ruby-bench's. */
#pragma once

#include <jansson.h>

#include "base/error.h"

/* Other JSON is refused, where possible before it is parsed. The caller releases *root. */
[[nodiscard]] struct error *results_json_load(int fd, json_t **root);
