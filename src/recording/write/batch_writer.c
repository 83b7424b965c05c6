#include "recording/write/batch_writer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "recording/last_counters.h"
#include "recording/row.h"
#include "recording/write/schema_sql.h"

enum { INSERT_BATCH = TABLE_COUNT, CLEAR_COUNTERS, INSERT_COUNTER, STATEMENT_COUNT };

struct process_hashes {
	int64_t id;
	uint64_t row, account;
};

struct batch_writer {
	sqlite3 *db;
	sqlite3_stmt *statements[STATEMENT_COUNT]; /* The first insert into each table. */

	ARRAY(struct process_hashes) processes; /* Those in the file, in order of id. */
	uint64_t processes_checksum;

	int64_t first_batch;
	struct segment segment;
	struct batch batch;
	size_t batch_rows, batch_text_bytes;
	/* Open collections are the last rows of their table, and give way to the next ones. */
	struct batch open;
	bool open_is_stored;
};

struct batch_writer *batch_writer_create(void)
{
	struct batch_writer *writer = must_calloc(1, sizeof(*writer));

	writer->first_batch = 1;
	writer->batch = batch_new(1);
	writer->open = batch_new(0);
	return writer;
}

void batch_writer_destroy(struct batch_writer *writer)
{
	if (!writer)
		return;
	batch_writer_disconnect(writer);
	free(writer->processes.items);
	free(writer);
}

struct error *batch_writer_connect(struct batch_writer *writer, sqlite3 *db)
{
	static const char *const others[STATEMENT_COUNT] = {
		[INSERT_BATCH] = BATCH_INSERT,
		[CLEAR_COUNTERS] = LAST_COUNTERS_CLEAR,
		[INSERT_COUNTER] = LAST_COUNTERS_INSERT,
	};
	struct error *err = NULL;

	writer->db = db;
	for (size_t s = 0; !err && s < STATEMENT_COUNT; s++) {
		CLEANUP_FREE char *insert =
			s < TABLE_COUNT ? schema_insert_sql(&schema_tables[s]) : NULL;

		err = database_prepare(db, insert ?: others[s], &writer->statements[s]);
	}
	return err;
}

void batch_writer_disconnect(struct batch_writer *writer)
{
	for (size_t s = 0; s < STATEMENT_COUNT; s++)
		sqlite3_finalize(TAKE(writer->statements[s]));
	writer->db = NULL;
}

static bool run(const struct batch_writer *writer, const char *sql)
{
	return sqlite3_exec(writer->db, sql, NULL, NULL, NULL) == SQLITE_OK;
}

static int64_t first_open_row(const struct batch_writer *writer)
{
	return writer->open.parts[TABLE_COLLECTIONS].first_row;
}

static bool withdraw_open_collections(struct batch_writer *writer)
{
	CLEANUP_FREE char *sql = must_format("DELETE FROM collections WHERE rowid >= %" PRId64 ";"
					     "DELETE FROM batches WHERE id >= %" PRId64,
					     first_open_row(writer), writer->batch.id);

	writer->open = batch_new(0);
	writer->open_is_stored = false;
	return run(writer, sql);
}

bool batch_writer_withdraw_open(struct batch_writer *writer)
{
	return !first_open_row(writer) || withdraw_open_collections(writer);
}

static bool end_batch(struct batch_writer *writer)
{
	bool stored = batch_store(&writer->batch, writer->statements[INSERT_BATCH]);

	for (size_t t = 0; t < TABLE_COUNT; t++) {
		struct batch_part *all = &writer->segment.parts[t], part = writer->batch.parts[t];

		all->first_row = all->first_row ?: part.first_row;
		all->last_row = part.last_row ?: all->last_row;
		all->filled_columns |= part.filled_columns;
	}
	writer->batch = batch_new(writer->batch.id + 1);
	writer->batch_rows = writer->batch_text_bytes = 0;
	return stored;
}

static int compare_with_id(const void *id, const void *hashes)
{
	return measure_compare(*(const int64_t *)id, ((const struct process_hashes *)hashes)->id);
}

/* Processes come in order of id, so one that is new goes at the end. */
static struct process_hashes *hashes_of(struct batch_writer *writer, int64_t id)
{
	struct process_hashes *found =
		writer->processes.count
			? bsearch(&id, writer->processes.items, writer->processes.count,
				  sizeof(*found), compare_with_id)
			: NULL;

	return found ?: ARRAY_PUSH(writer->processes);
}

static bool note_process(struct batch_writer *writer, const struct process *process,
			 uint64_t row_hash)
{
	struct process_hashes now = { process->id, row_hash, last_counters_hash(process) };
	struct process_hashes *before = hashes_of(writer, process->id);
	bool account_changed = now.account != before->account;

	writer->processes_checksum += now.row + now.account - before->row - before->account;
	*before = now;
	return !account_changed || last_counters_write(process, writer->statements[CLEAR_COUNTERS],
						       writer->statements[INSERT_COUNTER]);
}

bool batch_writer_add(struct batch_writer *writer, struct event event)
{
	enum table_id table = schema_table_for(event.type);
	sqlite3_stmt *insert = writer->statements[table];

	if ((writer->open_is_stored ||
	     (event.type == EVENT_COLLECTION && first_open_row(writer))) &&
	    !withdraw_open_collections(writer))
		return false;

	struct row_digest digest = row_bind(&schema_tables[table], event.any, insert);
	if (!database_step(insert))
		return false;
	if (event.type == EVENT_PROCESS)
		return note_process(writer, event.process, digest.hash);

	bool is_open = event.type == EVENT_COLLECTION_SO_FAR;
	batch_add(is_open ? &writer->open : &writer->batch, event,
		  sqlite3_last_insert_rowid(writer->db), digest);
	writer->batch_rows += !is_open;
	if (event.type == EVENT_SOURCE_TEXT)
		writer->batch_text_bytes += strlen(event.source_text->text);
	return (writer->batch_rows < BATCH_USUAL_ROWS &&
		writer->batch_text_bytes < BATCH_USUAL_TEXT_BYTES) ||
	       end_batch(writer);
}

bool batch_writer_seal(struct batch_writer *writer, enum recording_state state)
{
	if ((writer->open_is_stored && !withdraw_open_collections(writer)) ||
	    (writer->batch_rows && !end_batch(writer)))
		return false;

	int64_t last = writer->batch.id - 1;
	if (first_open_row(writer)) {
		writer->open.id = ++last;
		writer->open_is_stored = true;
		if (!batch_store(&writer->open, writer->statements[INSERT_BATCH]))
			return false;
	}

	uint64_t checksum =
		writer->processes_checksum + batch_range_hash(writer->first_batch, last);
	CLEANUP_FREE char *update =
		must_format("UPDATE recording SET state = %d, checksum = %" PRIu64
			    ", first_batch = %" PRId64 ", last_batch = %" PRId64,
			    state, checksum & MEASURE_MAX, writer->first_batch, last);
	return run(writer, update);
}

/* Even an empty segment has a batch, since readers know a rolling recording by its first_batch. */
bool batch_writer_end_segment(struct batch_writer *writer, struct segment *ended)
{
	bool stored = batch_writer_withdraw_open(writer) && end_batch(writer);

	*ended = writer->segment;
	ended->last_batch = writer->batch.id - 1;
	writer->segment = (struct segment){ 0 };
	return stored;
}

void batch_writer_drop_segment(struct batch_writer *writer, const struct segment *oldest)
{
	writer->first_batch = oldest->last_batch + 1;
}

bool batch_writer_drop_process(struct batch_writer *writer, int64_t id)
{
	struct process_hashes *hashes = hashes_of(writer, id);
	size_t later = --writer->processes.count - (size_t)(hashes - writer->processes.items);
	CLEANUP_FREE char *sql = must_format("DELETE FROM programs WHERE id = %" PRId64 ";"
					     "DELETE FROM last_counters WHERE process = %" PRId64,
					     id, id);

	writer->processes_checksum -= hashes->row + hashes->account;
	memmove(hashes, hashes + 1, later * sizeof(*hashes));
	return run(writer, sql);
}
