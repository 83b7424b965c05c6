/* Reads the files that a command names, telling each kind by its content. "-" is stdin. */
#pragma once

#include "logs/reader.h"

struct input;

[[nodiscard]] struct error *input_open(const char *path, struct input **ret);
void input_close(struct input *input);
DEFINE_CLEANUP(struct input *, input_close)

/* The descriptor can seek. The input keeps it open, and closes it. */
int input_fd(const struct input *input);

/* Equal for equal content. */
uint64_t input_fingerprint(const struct input *input);

bool input_is_json(const struct input *input);

/* Finds a log's format, or leaves it NULL for a recording. Fails for any other file. */
[[nodiscard]] struct error *input_identify(const struct input *input, struct log_identity *log);
[[nodiscard]] struct error *input_read_events(struct input *input, struct time_filter filter,
					      struct sink sink);

/* Reads it as the next part of the log. If its compressed data ends early, a note says so. */
[[nodiscard]] struct error *input_read_log(const struct input *input, struct log *log,
					   struct sink notes);

/* Gives each cleaned line of its unpacked text, for as long as `take` returns true. */
[[nodiscard]] struct error *input_each_line(const struct input *input,
					    bool (*take)(void *context, struct line line),
					    void *context);
