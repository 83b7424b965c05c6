#include "recording/writer.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "recording/copy.h"
#include "recording/schema.h"
#include "recording/staging.h"
#include "recording/state.h"

#define COMMIT_INTERVAL_NS (250 * NS_PER_MS)
/* The transaction that meets the size limit is lost, so a small limit gets small transactions. */
#define BYTES_PER_WAITING_ROW 640
#define READER_PATIENCE_MS 2000
#define MOST_WAITING_BYTES (INT64_C(512) << 20)

struct recording_writer {
	char *name;
	struct staging staging;
	sqlite3 *db;
	sqlite3_stmt **inserts;
	int64_t max_bytes, max_pages;

	uint64_t checksum;
	ARRAY(uint64_t) process_hashes;
	/* Open collections are the last rows of their table, and give way to the next ones. */
	int64_t first_open_rowid;
	uint64_t open_checksum;
	bool open_rows_are_stale;

	int64_t committed_ns;
	size_t rows_waiting;
	enum recording_state state;
	struct error *failure;
};

/* Waiting for the disk could overflow a ring. The journal still survives any kill. */
static struct error *configure(struct recording_writer *writer)
{
	int64_t page_bytes;
	struct error *err = database_integer(writer->db, "PRAGMA page_size", &page_bytes);

	if (err)
		return err;
	writer->max_pages = measure_min(writer->max_bytes / page_bytes, INT32_MAX);
	CLEANUP_FREE char *settings =
		must_format("PRAGMA synchronous = OFF; PRAGMA cache_size = -1024;"
			    "PRAGMA max_page_count = %" PRId64,
			    writer->max_pages);
	err = database_run(writer->db, settings);
	for (size_t t = 0; !err && t < schema_table_count; t++) {
		CLEANUP_FREE char *sql = schema_insert_sql(&schema_tables[t]);

		if (sqlite3_prepare_v2(writer->db, sql, -1, &writer->inserts[t], NULL) != SQLITE_OK)
			err = database_error(writer->db);
	}
	return err;
}

static struct error *open_database(struct recording_writer *writer, const char *path)
{
	struct error *err = database_open(path, SQLITE_OPEN_READWRITE, &writer->db);

	if (!err) {
		sqlite3_busy_timeout(writer->db, READER_PATIENCE_MS);
		err = configure(writer);
		sqlite3_busy_timeout(writer->db, 0);
	}
	return err;
}

struct error *recording_writer_create(const char *path, int64_t max_bytes,
				      struct recording_writer **ret)
{
	if (staging_is_being_written(path))
		return error_new("another pausewatch is writing %s; name another file with -o",
				 path);

	CLEANUP(recording_writer_destroyp)
	struct recording_writer *writer = must_calloc(1, sizeof(**ret));
	writer->name = must_strdup(path);
	writer->max_bytes = max_bytes;
	writer->inserts = must_calloc(schema_table_count, sizeof(sqlite3_stmt *));

	struct error *err = staging_init(&writer->staging, path);
	if (!err)
		err = open_database(writer, writer->staging.staged_path);
	if (err)
		return error_advise(error_wrap(err, "cannot write %s", path),
				    "name another place with -o");
	*ret = TAKE(writer);
	return NULL;
}

static void close_database(struct recording_writer *writer)
{
	for (size_t t = 0; t < schema_table_count; t++)
		sqlite3_finalize(TAKE(writer->inserts[t]));
	sqlite3_close(TAKE(writer->db));
}

void recording_writer_destroy(struct recording_writer *writer)
{
	if (!writer)
		return;
	close_database(writer);
	staging_deinit(&writer->staging);
	error_free(writer->failure);
	free(writer->inserts);
	free(writer->process_hashes.items);
	free(writer->name);
	free(writer);
}

static void give_up(struct recording_writer *writer, enum recording_state state, struct error *why)
{
	CLEANUP_FREE char *mark = must_format("UPDATE recording SET state = %d", state);

	writer->state = state;
	writer->failure = why;
	if (!sqlite3_get_autocommit(writer->db))
		error_free(database_run(writer->db, "ROLLBACK"));
	/* One value on one page needs no journal, and a full disk has no room for one. */
	error_free(database_run(writer->db, "PRAGMA journal_mode = MEMORY"));
	error_free(database_run(writer->db, mark));
}

/* SQLite has one code for a full disk and for the page limit; only the former sets errno. */
static void fail(struct recording_writer *writer, struct error *why)
{
	if (sqlite3_errcode(writer->db) == SQLITE_FULL && why->code != ENOSPC) {
		error_free(why);
		give_up(writer, RECORDING_AT_SIZE_LIMIT, NULL);
	} else {
		give_up(writer, RECORDING_WRITE_FAILED, why);
	}
}

static bool run(struct recording_writer *writer, const char *sql)
{
	struct error *err = database_run(writer->db, sql);

	if (err)
		fail(writer, err);
	return !err;
}

static bool withdraw_open_rows(struct recording_writer *writer)
{
	CLEANUP_FREE char *sql = must_format("DELETE FROM collections WHERE rowid >= %" PRId64,
					     writer->first_open_rowid);

	writer->first_open_rowid = 0;
	writer->open_checksum = 0;
	writer->open_rows_are_stale = false;
	return run(writer, sql);
}

static bool begin(struct recording_writer *writer)
{
	if (writer->state != RECORDING_OPEN || !writer->db)
		return false;
	if (sqlite3_get_autocommit(writer->db) && !run(writer, "BEGIN"))
		return false;
	return !writer->open_rows_are_stale || withdraw_open_rows(writer);
}

static void add_to_checksum(struct recording_writer *writer, struct event event, uint64_t hash)
{
	if (event.type == EVENT_COLLECTION_SO_FAR) {
		writer->open_checksum += hash;
		if (!writer->first_open_rowid)
			writer->first_open_rowid = sqlite3_last_insert_rowid(writer->db);
		return;
	}
	if (event.type == EVENT_PROCESS) {
		size_t index = (size_t)event.process->id - 1;

		while (writer->process_hashes.count <= index)
			*ARRAY_PUSH(writer->process_hashes) = 0;
		writer->checksum -= writer->process_hashes.items[index];
		writer->process_hashes.items[index] = hash;
	}
	writer->checksum += hash;
}

static void write_event(void *self, struct event event)
{
	struct recording_writer *writer = self;
	const struct schema_table *table = schema_table_for(event.type);
	sqlite3_stmt *insert = writer->inserts[table - schema_tables];

	if (event.type == EVENT_COLLECTION && writer->first_open_rowid)
		writer->open_rows_are_stale = true;
	if (!begin(writer))
		return;

	uint64_t hash = schema_bind(table, event.any, insert);
	errno = 0;
	bool written = sqlite3_step(insert) == SQLITE_DONE;
	sqlite3_reset(insert);
	if (!written) {
		fail(writer, database_error(writer->db));
		return;
	}
	add_to_checksum(writer, event, hash);
	writer->rows_waiting++;
}

struct sink recording_writer_sink(struct recording_writer *writer)
{
	return (struct sink){ .accept = write_event, .self = writer };
}

bool recording_writer_commit_is_due(const struct recording_writer *writer)
{
	return writer->rows_waiting >= (size_t)(writer->max_bytes / BYTES_PER_WAITING_ROW) ||
	       monotonic_ns() - writer->committed_ns >= COMMIT_INTERVAL_NS;
}

/* Returns false if a reader is in the way; the transaction then stays open. */
static bool try_commit(struct recording_writer *writer, enum recording_state state)
{
	if (!begin(writer))
		return true;

	CLEANUP_FREE char *update =
		must_format("UPDATE recording SET state = %d, checksum = %" PRIu64, state,
			    (writer->checksum + writer->open_checksum) & MEASURE_MAX);
	writer->open_rows_are_stale = writer->first_open_rowid;
	writer->committed_ns = monotonic_ns();
	writer->rows_waiting = 0;
	if (!run(writer, update))
		return true;

	errno = 0;
	int result = sqlite3_exec(writer->db, "COMMIT", NULL, NULL, NULL);
	if (result != SQLITE_OK && result != SQLITE_BUSY)
		fail(writer, database_error(writer->db));
	return result != SQLITE_BUSY;
}

static struct error *take_failure(struct recording_writer *writer)
{
	return error_wrap(TAKE(writer->failure), "cannot write %s", writer->name);
}

/* SQLite finds its journal by name, so the file is closed while it is renamed. */
struct error *recording_writer_start(struct recording_writer *writer)
{
	try_commit(writer, RECORDING_OPEN);
	close_database(writer);

	struct error *err = staging_publish(&writer->staging, true);
	if (!err)
		err = open_database(writer, writer->staging.path);
	if (err) {
		writer->state = RECORDING_WRITE_FAILED;
		return error_wrap(err, "cannot write %s", writer->name);
	}
	return take_failure(writer);
}

struct error *recording_writer_commit(struct recording_writer *writer)
{
	if (!try_commit(writer, RECORDING_OPEN) && sqlite3_memory_used() > MOST_WAITING_BYTES)
		give_up(writer, RECORDING_WRITE_FAILED,
			error_new("a reader has kept it locked while 512 MB of events piled up"));
	return take_failure(writer);
}

bool recording_writer_is_at_limit(const struct recording_writer *writer)
{
	return writer->state == RECORDING_AT_SIZE_LIMIT;
}

/* A reader that never lets go keeps the old file, and the name goes to a complete copy. */
static struct error *finish_in_a_copy(struct recording_writer *writer)
{
	struct staging copy;
	struct error *err = staging_init(&copy, writer->staging.path);

	if (!err)
		err = recording_copy(writer->db, copy.staged_path);
	close_database(writer);
	if (!err)
		err = staging_publish(&copy, false);
	staging_deinit(&copy);
	return err;
}

struct error *recording_writer_finish(struct recording_writer *writer)
{
	if (!writer->db)
		return NULL;
	sqlite3_busy_timeout(writer->db, READER_PATIENCE_MS);
	if (!try_commit(writer, RECORDING_COMPLETE))
		writer->failure = finish_in_a_copy(writer);
	close_database(writer);
	if (fdatasync(writer->staging.fd) != 0 && !writer->failure)
		writer->failure = error_from_errno("the disk did not take it");
	return take_failure(writer);
}
