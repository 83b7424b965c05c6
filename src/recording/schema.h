/*
 * A recording is one SQLite file with a table for each type of event, and a one-row table,
 * `recording`, about the file itself. docs/recording.md describes the columns.
 *
 * Every commit leaves a whole recording, true as of that moment: running processes end there, and
 * open collections stand as unfinished. The rollback journal is used, since a WAL database that is
 * copied without its side files is empty. SQLite does not notice damage inside a value, so
 * `recording.checksum` holds the sum of a hash of every row.
 */
#pragma once

#include "model/sink.h"
#include "recording/database.h"

#define RECORDING_APPLICATION_ID 0x50617573 /* "Paus" */
#define RECORDING_FORMAT 1

enum column_type {
	COLUMN_QUANTITY, /* int64_t; UNMEASURED is NULL. */
	COLUMN_REQUIRED, /* int64_t; never NULL. */
	COLUMN_ENUM, /* An enum with values below `limit`. */
	COLUMN_TEXT,
};

struct column {
	const char *name;
	size_t offset;
	enum column_type type;
	unsigned limit;
};

struct schema_table {
	const char *name;
	const struct column *columns;
	size_t column_count;
	enum event_type event;
	bool keyed; /* The first column is the key, and a row is rewritten as it changes. */
};

/* In the order that a sink needs. */
extern const struct schema_table schema_tables[];
extern const size_t schema_table_count;

const struct schema_table *schema_table_for(enum event_type event);

/* Each returns SQL that the caller frees. */
char *schema_create_sql(void);
char *schema_insert_sql(const struct schema_table *table);
char *schema_column_list(const struct schema_table *table);

/* Both give the row's hash. Loading fails on a value that the model cannot hold. */
uint64_t schema_bind(const struct schema_table *table, const void *row, sqlite3_stmt *insert);
bool schema_load(const struct schema_table *table, sqlite3_value **values, union any_event *row,
		 uint64_t *hash);
