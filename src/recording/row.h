/*
 * Moves an event's fields to and from SQLite's values. SQLite does not notice damage inside a
 * value, so both directions also hash the row. The hash needs no knowledge of what a column means,
 * and leaves out NULLs in columns that came after format 1: an empty column changes nothing.
 */
#pragma once

#include "recording/schema.h"

struct row_digest {
	uint64_t hash;
	uint64_t filled_columns; /* A bit for each that is not NULL. */
};

struct row_digest row_bind(const struct schema_table *table, const void *row, sqlite3_stmt *insert);

/* Sets a field to what it is where the file lacks its column. */
void row_clear_field(const struct column *column, void *row);

enum row_state {
	ROW_VALID,
	ROW_NEWER, /* It has an enum value that we do not know. */
	ROW_IMPOSSIBLE,
};

/* `columns` has the field of each value, or NULL for a value that only goes into the hash. */
enum row_state row_load(const struct column *const *columns, sqlite3_value **values, size_t count,
			void *row, uint64_t *hash);
