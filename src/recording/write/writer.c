#include "recording/write/writer.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "recording/staging.h"
#include "recording/write/copy.h"
#include "recording/write/dropped_rows.h"

/* The transaction that meets the size limit is lost, so a small limit gets small transactions. */
#define BYTES_PER_WAITING_ROW 640
#define LEAST_ROWS_DELETED_A_COMMIT 16384
#define READER_TIMEOUT_MS 2000
#define MOST_WAITING_BYTES (INT64_C(512) << 20)

struct recording_writer {
	char *name;
	struct staging staging;
	sqlite3 *db;
	struct batch_writer *batches;
	struct dropped_rows dropped;
	int64_t max_bytes, page_bytes, deleted_bytes;

	int64_t committed_ns;
	size_t rows_waiting;
	enum recording_state state;
	struct error *failure;
};

/* Waiting for the disk could overflow a ring. The journal still survives any kill. */
static struct error *configure(struct recording_writer *writer)
{
	struct error *err = database_integer(writer->db, "PRAGMA page_size", &writer->page_bytes);

	if (err)
		return err;

	CLEANUP_FREE char *settings =
		must_format("PRAGMA synchronous = OFF; PRAGMA cache_size = -512;"
			    "PRAGMA max_page_count = %" PRId64,
			    measure_min(writer->max_bytes / writer->page_bytes, INT32_MAX));
	err = database_run(writer->db, settings);
	return err ?: batch_writer_connect(writer->batches, writer->db);
}

static struct error *open_database(struct recording_writer *writer, const char *path)
{
	struct error *err = database_open(path, SQLITE_OPEN_READWRITE, &writer->db);

	if (!err) {
		sqlite3_busy_timeout(writer->db, READER_TIMEOUT_MS);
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
	writer->batches = batch_writer_create();

	struct error *err = staging_init(&writer->staging, path, max_bytes);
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
	batch_writer_disconnect(writer->batches);
	sqlite3_close(TAKE(writer->db));
}

void recording_writer_destroy(struct recording_writer *writer)
{
	if (!writer)
		return;
	close_database(writer);
	staging_deinit(&writer->staging);
	error_free(writer->failure);
	batch_writer_destroy(writer->batches);
	dropped_rows_deinit(&writer->dropped);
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

static bool check(struct recording_writer *writer, bool succeeded)
{
	if (!succeeded)
		fail(writer, database_error(writer->db));
	return succeeded;
}

static bool begin(struct recording_writer *writer)
{
	if (writer->state != RECORDING_OPEN || !writer->db)
		return false;
	errno = 0;
	return !sqlite3_get_autocommit(writer->db) ||
	       check(writer, sqlite3_exec(writer->db, "BEGIN", NULL, NULL, NULL) == SQLITE_OK);
}

static void write_event(void *self, struct event event)
{
	struct recording_writer *writer = self;

	if (begin(writer) && check(writer, batch_writer_add(writer->batches, event)))
		writer->rows_waiting++;
}

struct sink recording_writer_sink(struct recording_writer *writer)
{
	return (struct sink){ .accept = write_event, .self = writer };
}

void recording_writer_withdraw_open(struct recording_writer *writer)
{
	if (begin(writer))
		check(writer, batch_writer_withdraw_open(writer->batches));
}

bool recording_writer_commit_is_due(const struct recording_writer *writer, int64_t interval_ns)
{
	return writer->rows_waiting >= (size_t)(writer->max_bytes / BYTES_PER_WAITING_ROW) ||
	       monotonic_ns() - writer->committed_ns >= interval_ns;
}

struct segment recording_writer_end_segment(struct recording_writer *writer)
{
	struct segment ended = { 0 };

	if (begin(writer))
		check(writer, batch_writer_end_segment(writer->batches, &ended));
	return ended;
}

void recording_writer_drop_segment(struct recording_writer *writer, const struct segment *oldest,
				   struct sink untimed)
{
	if (!begin(writer))
		return;
	batch_writer_drop_segment(writer->batches, oldest);

	struct error *err = dropped_rows_add(&writer->dropped, writer->db, oldest, untimed);
	if (err && writer->state == RECORDING_OPEN)
		fail(writer, err);
	else
		error_free(err);
}

void recording_writer_drop_process(struct recording_writer *writer, int64_t id)
{
	if (begin(writer))
		check(writer, batch_writer_drop_process(writer->batches, id));
}

static int64_t bytes_in_use(const struct recording_writer *writer)
{
	int64_t pages, free_pages;

	error_free(database_integer(writer->db, "PRAGMA page_count", &pages));
	error_free(database_integer(writer->db, "PRAGMA freelist_count", &free_pages));
	return measure_max(0, measure_difference(pages, free_pages)) * writer->page_bytes;
}

int64_t recording_writer_bytes_written(struct recording_writer *writer)
{
	return (begin(writer) ? bytes_in_use(writer) : 0) + writer->deleted_bytes;
}

/* It deletes more rows than were added, to keep up. SQLite fills the free pages first. */
static bool delete_dropped_rows(struct recording_writer *writer, enum recording_state state)
{
	int64_t most_rows = LEAST_ROWS_DELETED_A_COMMIT + 2 * (int64_t)writer->rows_waiting;

	if (!writer->dropped.segments.count)
		return true;
	writer->deleted_bytes += bytes_in_use(writer);
	if (!dropped_rows_delete(&writer->dropped, writer->db,
				 state == RECORDING_COMPLETE ? INT64_MAX : most_rows))
		return false;
	writer->deleted_bytes -= bytes_in_use(writer);
	return true;
}

/* Returns false if a reader is in the way; the transaction then stays open. */
static bool try_commit(struct recording_writer *writer, enum recording_state state)
{
	if (!begin(writer) || !check(writer, delete_dropped_rows(writer, state)))
		return true;
	writer->committed_ns = monotonic_ns();
	writer->rows_waiting = 0;
	if (!check(writer, batch_writer_seal(writer->batches, state)))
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

/* If a reader still locks the file, a complete copy is renamed over it. */
static struct error *finish_in_a_copy(struct recording_writer *writer)
{
	struct staging copy;
	struct error *err = staging_init(&copy, writer->staging.path, writer->max_bytes);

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
	sqlite3_busy_timeout(writer->db, READER_TIMEOUT_MS);
	if (!try_commit(writer, RECORDING_COMPLETE))
		writer->failure = finish_in_a_copy(writer);
	close_database(writer);
	if (fdatasync(writer->staging.fd) != 0 && !writer->failure)
		writer->failure = error_from_errno("syncing it to the disk failed");
	return take_failure(writer);
}
