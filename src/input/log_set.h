/* The logs in all the files that a command names, read as the processes that wrote them. */
#pragma once

#include "base/error.h"
#include "model/sink.h"

struct log_set;

struct log_set *log_set_create(void);
void log_set_destroy(struct log_set *set);
DEFINE_CLEANUP(struct log_set *, log_set_destroy)

struct log_file {
	const char *name;
	int fd; /* It must stay open, unless the file can be opened again by its name. */
	bool opens_by_name;
	bool found_in_folder; /* Then it is no error if it holds no log. */
};

[[nodiscard]] struct error *log_set_add(struct log_set *set, struct log_file file);

/* For a file that could not be opened. It frees the reason, which is NULL for an empty file. */
void log_set_leave_out(struct log_set *set, const char *name, struct error *reason);

/* It grows with each file that is added. */
size_t log_set_size(const struct log_set *set);

/* After the last file: fails if one that was named holds no log, or if nothing does. */
[[nodiscard]] struct error *log_set_check(struct log_set *set, bool has_other_input);

/*
 * Reads what was added while the set was smaller than `size`, and is still unread, with the later
 * files that continue it. Processes are numbered from 1 in each call.
 */
[[nodiscard]] struct error *log_set_read(struct log_set *set, size_t size, struct sink sink);

/* Says what was left out or cut off. Afterwards all is unread again. */
void log_set_finish(struct log_set *set, struct sink sink);
