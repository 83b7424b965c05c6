/* Turns the rows of one table into events, whichever columns the file's format gave that table. */
#pragma once

#include "recording/batch.h"

/* The event is lent, and complete only for ROW_VALID. Returning false fails the read. */
typedef bool row_handler(void *context, struct event event, enum row_state state);

struct table_reader;

/* Fails if the file lacks a table or column that its format must have. The caller closes *ret. */
[[nodiscard]] struct error *table_reader_open(sqlite3 *db, enum table_id table, int64_t format,
					      struct table_reader **ret);
void table_reader_close(struct table_reader *reader);

/* Reads the rows with those rowids, in order, and adds their hashes to *checksum. */
[[nodiscard]] struct error *table_reader_read(struct table_reader *reader, struct batch_part part,
					      row_handler *handler, void *context,
					      uint64_t *checksum);

/* The highest rowid, or UNMEASURED if the table is empty. */
[[nodiscard]] struct error *table_reader_last_row(const struct table_reader *reader, int64_t *row);
