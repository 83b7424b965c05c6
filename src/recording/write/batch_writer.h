/* Turns events into rows and batches, inside a transaction that the caller has begun. */
#pragma once

#include "recording/batch.h"
#include "recording/state.h"

struct batch_writer;

struct batch_writer *batch_writer_create(void);
void batch_writer_destroy(struct batch_writer *writer);

/* The database can change between two transactions. Disconnect before closing one. */
[[nodiscard]] struct error *batch_writer_connect(struct batch_writer *writer, sqlite3 *db);
void batch_writer_disconnect(struct batch_writer *writer);

/* After false, see database_error. The transaction must then be rolled back. */
bool batch_writer_add(struct batch_writer *writer, struct event event);
/* Takes back the collections that were added as still going on. */
bool batch_writer_withdraw_open(struct batch_writer *writer);
/* Ends the batch, and leaves the recording whole, ready for a commit. */
bool batch_writer_seal(struct batch_writer *writer, enum recording_state state);

/* A run of batches, which a rolling recording drops together. */
struct segment {
	struct batch_part parts[TABLE_COUNT];
	int64_t last_batch;
};

/* Ends the batch, and gives all that was added since the last such call. */
bool batch_writer_end_segment(struct batch_writer *writer, struct segment *ended);
/* The recording begins after that segment from now on. Its rows are the caller's to delete. */
void batch_writer_drop_segment(struct batch_writer *writer, const struct segment *oldest);
bool batch_writer_drop_process(struct batch_writer *writer, int64_t id);
