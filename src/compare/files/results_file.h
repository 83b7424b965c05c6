/* The JSON file in which `bench` saves every raw value. docs/json.md describes it. */
#pragma once

#include "base/error.h"
#include "base/json.h"
#include "compare/results.h"

#define RESULTS_FORMAT 1

[[nodiscard]] struct error *results_file_check_writable(const char *path);

/* Replaces the file in one step. The setting says how and where the runs were made. */
[[nodiscard]] struct error *results_file_write(const char *path, const struct results *results,
					       json_t *setting);

bool results_file_is(const json_t *root);

/* Adds the file's runs as new rounds. If side_name is given, its one side gets that name. */
[[nodiscard]] struct error *results_file_read(json_t *root, const char *side_name,
					      struct results *results);
