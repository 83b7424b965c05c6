/* What the writer and the reader of results files share. */
#pragma once

#include "compare/files/results_file.h"

#define RESULTS_KIND "pausewatch-bench"

extern const char *const results_field_names[FIELD_COUNT];

/* Of everything but the key "checksum", however the file is laid out. The caller frees it. */
char *results_checksum(json_t *root);
