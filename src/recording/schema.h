/*
 * A recording is one SQLite file with a table for each type of event. docs/recording.md describes
 * it for users.
 *
 * Every commit leaves a whole recording, true as of that moment: running processes end there, and
 * open collections stand as unfinished. The rollback journal is used, since a WAL database that is
 * copied without its side files is empty.
 *
 * Most rows are only ever appended, and belong to a batch (batch.h). Processes and their last
 * counters are rewritten as they change; the one-row table `recording` holds their checksum.
 *
 * The format can grow without a new number. Columns are found by name: one that the file lacks is
 * unmeasured, and a column, table or enum value that we do not know is passed over.
 */
#pragma once

#include "model/sink.h"
#include "recording/database.h"

#define RECORDING_APPLICATION_ID 0x50617573 /* "Paus" */
#define RECORDING_FORMAT 2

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
	int since; /* The format that brought it. New columns go at the end of their table. */
	const char *format_1_name; /* If that was another. */
};

/* A set of columns is the bits of one word. */
#define MOST_COLUMNS 64

struct schema_table {
	const char *name;
	const struct column *columns;
	size_t column_count, row_size;
	enum event_type event;
	int since;
	/* If that was another. Later formats have a view of that name, with the old columns. */
	const char *format_1_name;
};

/* In the order that a sink needs. */
enum table_id {
	TABLE_PROGRAMS,
	TABLE_PAUSES,
	TABLE_COLLECTIONS,
	TABLE_SPANS,
	TABLE_TOTALS,
	TABLE_COUNTERS,
	TABLE_FRAMES,
	TABLE_STACKS,
	TABLE_SAMPLES,
	TABLE_SOURCES,
	TABLE_NOTES,
	TABLE_REQUESTS,
	TABLE_COUNT,
};

#define FIRST_BATCHED_TABLE TABLE_PAUSES

extern const struct schema_table schema_tables[TABLE_COUNT];

/*
 * The fields of a process's account. Each that is measured is a row of `last_counters`, under its
 * name without the prefix. In format 1 they were columns of `processes`.
 */
#define ACCOUNT_PREFIX "own_"
extern const struct column account_columns[];
extern const size_t account_column_count;

enum table_id schema_table_for(enum event_type event);
