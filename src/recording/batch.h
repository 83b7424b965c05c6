/*
 * A batch is the rows that were appended together: those of one commit, or a part of a large one.
 * Its row in the table `batches` has the time that they cover, and for each table their rowids and
 * checksum. So a reader can replay the batches in order, pass over those outside a stretch of time,
 * and lose no more than one to damage.
 *
 * The collections that are still going on at a commit are a last batch of their own, which the
 * next commit replaces.
 */
#pragma once

#include "recording/row.h"

/* A reader holds a whole batch in memory, so that it sends nothing before it has checked all. */
#define BATCH_USUAL_ROWS 1024
#define BATCH_MOST_ROWS 65536
#define BATCH_USUAL_TEXT_BYTES (1 << 20)
#define BATCH_MOST_TEXT_BYTES (32 << 20)

#define BATCH_INSERT "INSERT INTO batches VALUES (?, ?, ?, ?, ?)"
#define BATCH_SELECT "SELECT start_ns, end_ns, parts, checksum FROM batches WHERE id = ?"

struct batch_part {
	int64_t first_row, last_row; /* Both 0 if the batch has no row of that table. */
	uint32_t checksum;
	uint64_t filled_columns; /* Of any row. SQLite takes long even to read a NULL. */
};

struct batch {
	int64_t id;
	struct time_range time; /* UNMEASURED if no row is about a time. */
	struct batch_part parts[TABLE_COUNT];
};

struct batch batch_new(int64_t id);
void batch_add(struct batch *batch, struct event event, int64_t row, struct row_digest digest);

/* Each takes a statement that was prepared from the SQL above. */
bool batch_store(const struct batch *batch, sqlite3_stmt *insert);
/* False if its row is missing or damaged. Tables that we do not know are passed over. */
bool batch_load(int64_t id, sqlite3_stmt *select, struct batch *batch);

/* What the range of a recording's batches adds to its checksum. */
uint64_t batch_range_hash(int64_t first, int64_t last);
