/* Writes events to a recording: its file, its commits, and what happens when the disk is full. */
#pragma once

#include "base/error.h"
#include "model/sink.h"

#define RECORDING_SMALLEST_LIMIT (INT64_C(32) << 10)

struct recording_writer;

/* Proves that the path can be written, and leaves what is there alone. */
[[nodiscard]] struct error *recording_writer_create(const char *path, int64_t max_bytes,
						    struct recording_writer **ret);
void recording_writer_destroy(struct recording_writer *writer);
DEFINE_CLEANUP(struct recording_writer *, recording_writer_destroy)

/* Puts the new recording in place, keeping the previous one as PATH.old. Commits may follow. */
[[nodiscard]] struct error *recording_writer_start(struct recording_writer *writer);

struct sink recording_writer_sink(struct recording_writer *writer);

/* By time, or by the number of rows that are waiting. */
bool recording_writer_commit_is_due(const struct recording_writer *writer, int64_t interval_ns);

/*
 * Never waits: while a reader holds the file, the rows stay in memory for the next commit. After
 * an error, or at the size limit, the file stands at its last commit and takes no more events.
 */
[[nodiscard]] struct error *recording_writer_commit(struct recording_writer *writer);
bool recording_writer_is_at_limit(const struct recording_writer *writer);

/* Commits, marks the recording complete and closes the database. */
[[nodiscard]] struct error *recording_writer_finish(struct recording_writer *writer);
