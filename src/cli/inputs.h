/* Reads the files that a command names, telling each kind by its content. "-" is stdin. */
#pragma once

#include <jansson.h>

#include "analysis/selection.h"

struct input;

[[nodiscard]] struct error *input_open(const char *path, struct input **ret);
void input_close(struct input *input);
DEFINE_CLEANUP(struct input *, input_close)

/* Equal for equal content. */
uint64_t input_fingerprint(const struct input *input);

bool input_is_json(const struct input *input);
[[nodiscard]] struct error *input_read_json(struct input *input, json_t **root);
[[nodiscard]] struct error *input_read_events(struct input *input, struct sink sink);

/* Processes are numbered across all files. The selection may be NULL. */
[[nodiscard]] struct error *inputs_read(const struct strings *paths,
					const struct selection *selection, struct sink sink);
