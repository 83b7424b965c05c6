/*
 * Keeps the lines of each origin apart, so that they can be read one origin at a time, forwards or
 * backwards. All tracks share a fixed amount of memory, and one scratch file for the rest.
 */
#pragma once

#include "base/scratch_file.h"
#include "input/envelopes.h"

struct track;

/* Starts zeroed. */
struct spool {
	ARRAY(struct track *) tracks;
	size_t bytes_in_memory;
	struct scratch_file file;
};

typedef bool line_taker(void *context, struct line line, int64_t number);

/* The spool owns it. */
struct track *spool_add_track(struct spool *spool);
[[nodiscard]] struct error *spool_append(struct spool *spool, struct track *track,
					 const struct opened_line *line);

/* For as long as `take` returns true. Going backwards, the lines of one entry keep their order. */
[[nodiscard]] struct error *spool_each_line(const struct spool *spool, const struct track *track,
					    bool backwards, line_taker *take, void *context);
void spool_deinit(struct spool *spool);
