/* Turns events into rows and batches, inside a transaction that the caller has begun. */
#pragma once

#include "recording/schema.h"
#include "recording/state.h"

struct batch_writer;

struct batch_writer *batch_writer_create(void);
void batch_writer_destroy(struct batch_writer *writer);

/* The database can change between two transactions. Disconnect before closing one. */
[[nodiscard]] struct error *batch_writer_connect(struct batch_writer *writer, sqlite3 *db);
void batch_writer_disconnect(struct batch_writer *writer);

/* These fail as SQLite does, and the transaction must then be rolled back. */
bool batch_writer_add(struct batch_writer *writer, struct event event);
/* Ends the batch, and leaves the recording whole, ready for a commit. */
bool batch_writer_seal(struct batch_writer *writer, enum recording_state state);
