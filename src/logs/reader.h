/* Reads GC logs of any format, telling which by their content. */
#pragma once

#include "logs/log.h"

/*
 * The caller destroys the log, and *run_count must outlive it. Runs are numbered on from
 * *run_count. With a format of NULL, each format is read from its first record on, so a log may
 * hold several.
 */
struct log *log_create(const struct log_format *format, struct sink sink, int64_t *run_count);
/* Ends the runs, unless log_finish has. */
void log_destroy(struct log *log);
DEFINE_CLEANUP(struct log *, log_destroy)

/* Reads this format from the first line on, so that its header counts. */
void log_expect(struct log *log, const struct log_format *format);

/* Answers log_is_repeat. Without one, nothing is a repeat. */
struct log_watcher {
	bool (*is_repeat)(void *self, struct log_record *record);
	void *self;
};

void log_watch(struct log *log, struct log_watcher watcher);

/* For lines that the caller has cut out of a file. The number is the line's in that file. */
void log_begin_file(struct log *log, const char *name);
void log_take_line(struct log *log, struct line line, int64_t number);

/* Reads a whole file. Several in a row are taken as the parts of a rotated log. */
[[nodiscard]] struct error *log_read_file(struct log *log, struct byte_reader bytes,
					  const char *name);

/* For a log that is still growing: reads what has come, and gives how much that was. */
[[nodiscard]] struct error *log_read_more(struct log *log, int fd, size_t *size);

/* Ends the runs, and says in a note what was not understood. */
void log_finish(struct log *log);

/* Gives each cleaned line of a file, for as long as `take` returns true. */
[[nodiscard]] struct error *log_each_line(struct byte_reader bytes,
					  bool (*take)(void *context, struct line line),
					  void *context);
