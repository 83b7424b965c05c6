/* Reads GC logs of any format, telling which by their content. */
#pragma once

#include "logs/log.h"

/* Runs are numbered on from *run_count. With a format of NULL, it is detected from the content. */
struct log *log_create(const struct log_format *format, struct sink sink, int64_t *run_count);
/* Ends the runs, unless log_finish has. */
void log_destroy(struct log *log);
DEFINE_CLEANUP(struct log *, log_destroy)

/* Reads a whole file. Several in a row are taken as the parts of a rotated log. */
[[nodiscard]] struct error *log_read_file(struct log *log, struct byte_reader bytes,
					  const char *name);

/* For a log that is still growing: reads what has come, and gives how much that was. */
[[nodiscard]] struct error *log_read_more(struct log *log, int fd, size_t *size);

/* Ends the runs, and says in a note what was not understood. */
void log_finish(struct log *log);

struct log_identity {
	const struct log_format *format;
	int64_t position; /* Of its first line that has one; UNMEASURED if none does. */
};

/* Fails, with a list of what we read, if the file is no log that we know. */
[[nodiscard]] struct error *log_identify(struct byte_reader bytes, struct log_identity *identity);

/* Gives each cleaned line of a file, for as long as `take` returns true. */
[[nodiscard]] struct error *log_each_line(struct byte_reader bytes,
					  bool (*take)(void *context, struct line line),
					  void *context);
