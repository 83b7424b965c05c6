#include "recording/write/dropped_rows.h"

#include <inttypes.h>
#include <stdlib.h>

#include "recording/read/table_reader.h"

static bool pass_if_untimed(void *context, struct event event, enum row_state)
{
	const struct sink *untimed = context;

	if (event.type != EVENT_COUNTER || !measured(event.counter->time_ns))
		untimed->accept(untimed->self, event);
	return true;
}

struct error *dropped_rows_add(struct dropped_rows *dropped, sqlite3 *db,
			       const struct segment *segment, struct sink untimed)
{
	static const enum table_id tables[] = { TABLE_COUNTERS, TABLE_SOURCES, TABLE_NOTES };
	struct error *err = NULL;

	*ARRAY_PUSH(dropped->segments) = *segment;
	for (const enum table_id *t = tables; !err && t < tables + ARRAY_SIZE(tables); t++) {
		struct table_reader *reader = NULL;
		uint64_t unused = 0;

		if (!segment->parts[*t].first_row)
			continue;
		err = table_reader_open(db, *t, RECORDING_FORMAT, &reader)
			      ?: table_reader_read(reader, segment->parts[*t], pass_if_untimed,
						   &untimed, &unused);
		table_reader_close(reader);
	}
	return err;
}

static bool delete_range(sqlite3 *db, const char *table, int64_t first, int64_t last)
{
	CLEANUP_FREE char *sql = must_format(
		"DELETE FROM %s WHERE rowid BETWEEN %" PRId64 " AND %" PRId64, table, first, last);

	return sqlite3_exec(db, sql, NULL, NULL, NULL) == SQLITE_OK;
}

/* Leaves some of *budget only if the segment is gone. */
static bool delete_segment(sqlite3 *db, struct segment *segment, int64_t *budget)
{
	for (enum table_id t = FIRST_BATCHED_TABLE; t < TABLE_COUNT && *budget; t++) {
		struct batch_part *part = &segment->parts[t];
		int64_t count = measure_min(*budget, part->last_row - part->first_row + 1);

		if (!part->first_row || !count)
			continue;
		if (!delete_range(db, schema_tables[t].name, part->first_row,
				  part->first_row + count - 1))
			return false;
		part->first_row += count;
		*budget -= count;
	}
	return !*budget || delete_range(db, "batches", 0, segment->last_batch);
}

bool dropped_rows_delete(struct dropped_rows *dropped, sqlite3 *db, int64_t most_rows)
{
	while (dropped->segments.count && most_rows) {
		struct segment *oldest = dropped->segments.items;

		if (!delete_segment(db, oldest, &most_rows))
			return false;
		if (most_rows)
			memmove(oldest, oldest + 1, --dropped->segments.count * sizeof(*oldest));
	}
	return true;
}

void dropped_rows_deinit(struct dropped_rows *dropped)
{
	free(dropped->segments.items);
}
