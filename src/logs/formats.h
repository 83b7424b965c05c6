/* Which format a line or a file has. */
#pragma once

#include "logs/log.h"

#define MOST_LOG_FORMATS 16

/* A Flight Recorder file is binary, and the JDK's own tool turns it into text that we read. */
#define JFR_MAGIC "FLR" /* With its NUL. */
extern char *const jfr_print_command[]; /* The file's path goes after it. */

/* Each of these gives NULL if there is none. `likely` is tried first, and may be NULL. */
const struct log_format *log_format_of_record(struct line line, const struct log_format *likely,
					      struct log_record *record);
const struct log_format *log_format_of_banner(struct line line);
const struct log_format *log_format_of_magic(const char *bytes, size_t size);

/* If the line shows a format that we do not read: what that is, and the way out. */
const char *log_foreign_format(struct line line);

/* It has the sizes and the duration that most collectors log. */
bool log_line_is_gc_like(struct line line);

/* Says that a file is no log that we know, and lists those that we do. */
[[nodiscard]] struct error *log_unknown_format(void);
