/* Reads the files that a command names, telling each kind by its content. "-" is stdin. */
#pragma once

#include "logs/reader.h"

struct input;

/* Fails with ENODATA for an empty file. The caller closes *ret. */
[[nodiscard]] struct error *input_open(const char *path, struct input **ret);
void input_close(struct input *input);
DEFINE_CLEANUP(struct input *, input_close)

/* The descriptor can seek. The input keeps it open, and closes it. */
int input_fd(const struct input *input);

/* Equal for equal content. */
uint64_t input_fingerprint(const struct input *input);

/* The JSON of a log service is a log, and not JSON in this sense. */
bool input_is_json(const struct input *input);

bool input_is_recording(const struct input *input);

/* Whether input_fd is the file of that path itself, and no copy. */
bool input_is_at_its_path(const struct input *input);

/* Of a recording, or of the logs in it. Fails for any other file. */
[[nodiscard]] struct error *input_read_events(struct input *input, struct time_filter filter,
					      struct sink sink);

/* Gives each cleaned line of its unpacked text, for as long as `take` returns true. */
[[nodiscard]] struct error *input_each_line(const struct input *input,
					    bool (*take)(void *context, struct line line),
					    void *context);
