/* Reads the files that a command names, telling each kind by its content. "-" is stdin. */
#pragma once

#include "logs/reader.h"

struct input;

[[nodiscard]] struct error *input_open(const char *path, struct input **ret);
void input_close(struct input *input);
DEFINE_CLEANUP(struct input *, input_close)

/* It can seek, and stays the input's. */
int input_fd(const struct input *input);

/* Equal for equal content. */
uint64_t input_fingerprint(const struct input *input);

bool input_is_json(const struct input *input);

/* Fails unless it is a log or, leaving the format NULL, a recording. */
[[nodiscard]] struct error *input_identify(const struct input *input, struct log_identity *log);
[[nodiscard]] struct error *input_read_events(struct input *input, struct time_filter filter,
					      struct sink sink);
