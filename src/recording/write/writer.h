/* Writes events to a recording: its file, its commits, and what happens when the disk is full. */
#pragma once

#include "base/error.h"
#include "recording/write/batch_writer.h"

#define RECORDING_SMALLEST_LIMIT (INT64_C(32) << 10)

struct recording_writer;

/* Checks that the path can be written, without touching a file that is there. Destroy *ret. */
[[nodiscard]] struct error *recording_writer_create(const char *path, int64_t max_bytes,
						    struct recording_writer **ret);
void recording_writer_destroy(struct recording_writer *writer);
DEFINE_CLEANUP(struct recording_writer *, recording_writer_destroy)

/* Puts the new recording in place, keeping the previous one as PATH.old. Commits may follow. */
[[nodiscard]] struct error *recording_writer_start(struct recording_writer *writer);

struct sink recording_writer_sink(struct recording_writer *writer);

/* Call it before the open collections are sent again, or a commit would hold them twice. */
void recording_writer_withdraw_open(struct recording_writer *writer);

/* By time, or by the number of rows that are waiting. */
bool recording_writer_commit_is_due(const struct recording_writer *writer, int64_t interval_ns);

/*
 * Never waits: while a reader holds the file, the rows stay in memory for the next commit. After
 * an error, or at the size limit, the file stands at its last commit and takes no more events.
 */
[[nodiscard]] struct error *recording_writer_commit(struct recording_writer *writer);
bool recording_writer_is_at_limit(const struct recording_writer *writer);

/* For window.h. They take effect with the next commit, which also reports their errors. */
struct segment recording_writer_end_segment(struct recording_writer *writer);
/* Its notes, sources and counters without a time go to the sink, which may add them again. */
void recording_writer_drop_segment(struct recording_writer *writer, const struct segment *oldest,
				   struct sink untimed);
void recording_writer_drop_process(struct recording_writer *writer, int64_t id);
/* The bytes of all the rows that were ever added, including those that were dropped since. */
int64_t recording_writer_bytes_written(struct recording_writer *writer);

/* Commits, marks the recording complete and closes the database. */
[[nodiscard]] struct error *recording_writer_finish(struct recording_writer *writer);
