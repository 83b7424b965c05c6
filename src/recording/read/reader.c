#include "recording/read/reader.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/temporary.h"
#include "recording/batch.h"
#include "recording/last_counters.h"
#include "recording/read/batch_reader.h"
#include "recording/staging.h"
#include "recording/state.h"

#define WRITER_TIMEOUT_MS 10000
#define LONGEST_VALUE (16 << 20)

/* No row of `batches` is shorter, so no file can hold more of them than this allows. */
#define LEAST_BATCH_BYTES 16

struct reading {
	sqlite3 *db;
	struct time_filter filter;
	struct references references;
	bool being_written;

	int64_t format, state, checksum;
	struct batch_tables batches;
	struct table_reader *tables[TABLE_COUNT];
	sqlite3_stmt *last_counters;
	uint64_t checksum_found;
	struct time_range lost_time;
};

/* The file is data: none of its views, triggers or functions may run. */
static struct error *open_defensively(const char *path, int flags, sqlite3 **db)
{
	struct error *err = database_open(path, flags, db);

	if (err)
		return err;
	sqlite3_db_config(*db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
	sqlite3_db_config(*db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
	sqlite3_db_config(*db, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
	sqlite3_db_config(*db, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
	sqlite3_drop_modules(*db, NULL);
	sqlite3_limit(*db, SQLITE_LIMIT_LENGTH, LONGEST_VALUE);
	sqlite3_busy_timeout(*db, WRITER_TIMEOUT_MS);
	/* The read that begins the transaction is also the one that meets a leftover journal. */
	return database_run(*db, "PRAGMA cell_size_check = ON; BEGIN; PRAGMA schema_version;"
				 "PRAGMA cache_size = -256");
}

static struct error *check_format(sqlite3 *db, int64_t *format)
{
	int64_t application;
	struct error *err = database_integer(db, "PRAGMA application_id", &application);

	if (err || (err = database_integer(db, "PRAGMA user_version", format)))
		return err;
	if (application != RECORDING_APPLICATION_ID || *format < 1)
		return error_new("it is an SQLite database, but not a pausewatch recording");
	if (*format > RECORDING_FORMAT)
		return error_new("it has format %" PRId64 ", and this pausewatch reads up to "
				 "format %d; use a newer pausewatch",
				 *format, RECORDING_FORMAT);
	return NULL;
}

static struct error *read_batch_range(struct reading *reading)
{
	struct batch_tables *batches = &reading->batches;
	sqlite3 *db = reading->db;
	int64_t pages, page_bytes;
	struct error *err =
		database_integer(db, "SELECT first_batch FROM recording", &batches->first_batch);

	if (err ||
	    (err = database_integer(db, "SELECT last_batch FROM recording",
				    &batches->last_batch)) ||
	    (err = database_integer(db, "PRAGMA page_count", &pages)) ||
	    (err = database_integer(db, "PRAGMA page_size", &page_bytes)))
		return err;
	if (batches->first_batch < 1 || !measured(measure_checked(batches->last_batch)) ||
	    batches->last_batch - batches->first_batch > pages * page_bytes / LEAST_BATCH_BYTES)
		return error_new("its range of batches is impossible");
	reading->references.is_rolling = batches->first_batch > 1;
	batches->db = db;
	batches->tables = reading->tables;
	reading->checksum_found = batch_range_hash(batches->first_batch, batches->last_batch);
	return database_prepare(db, LAST_COUNTERS_SELECT, &reading->last_counters);
}

static struct error *open_tables(struct reading *reading)
{
	sqlite3 *db = reading->db;
	struct error *err = check_format(db, &reading->format);

	if (err)
		return err;
	if ((err = database_integer(db, "SELECT state FROM recording", &reading->state)) ||
	    (err = database_integer(db, "SELECT checksum FROM recording", &reading->checksum)))
		return error_wrap(err, "it is damaged");
	if (!measured(reading->state))
		return error_new("it is damaged: its table recording is empty");
	if (reading->format > 1 && (err = read_batch_range(reading)))
		return error_wrap(err, "it is damaged");
	for (enum table_id t = 0; !err && t < TABLE_COUNT; t++)
		err = table_reader_open(db, t, reading->format, &reading->tables[t]);
	return err;
}

static bool pass_row(void *context, struct event event, enum row_state state)
{
	struct reading *reading = context;

	return state == ROW_VALID && references_pass(&reading->references, event);
}

static bool pass_process(void *context, struct event event, enum row_state state)
{
	struct reading *reading = context;
	struct process process = *event.process;
	struct time_range lost = reading->lost_time;

	if (reading->last_counters &&
	    !last_counters_read(&process, reading->last_counters, &reading->checksum_found))
		return false;
	if (measured(lost.start_ns) && lost.end_ns >= process.start_ns &&
	    (!measured(process.end_ns) || lost.start_ns <= process.end_ns))
		process.capabilities |= HIDES_COLLECTIONS;
	return pass_row(reading, (struct event){ EVENT_PROCESS, { &process } }, state);
}

static struct error *read_whole_table(struct reading *reading, enum table_id table)
{
	struct batch_part everything = { INT64_MIN, INT64_MAX, 0, UINT64_MAX };

	return table_reader_read(reading->tables[table], everything,
				 table == TABLE_PROGRAMS ? pass_process : pass_row, reading,
				 &reading->checksum_found);
}

static struct error *checksum_error(const char *what)
{
	return error_new(
		"%s, so it was damaged or edited; to read it anyway, run `UPDATE recording "
		"SET checksum = NULL` on it in sqlite3",
		what);
}

static struct error *verify_checksum(const struct reading *reading)
{
	if (reading->checksum == UNMEASURED ||
	    (uint64_t)reading->checksum == (reading->checksum_found & MEASURE_MAX))
		return NULL;
	return checksum_error("its rows do not match its checksum");
}

/* Format 1 has no batches, and those of an edited file no longer tell its rows. */
static struct error *read_table_by_table(struct reading *reading)
{
	struct error *err = NULL;

	for (enum table_id t = 0; !err && t < TABLE_COUNT; t++)
		err = read_whole_table(reading, t);
	if (!err && reading->checksum == UNMEASURED)
		sink_note(reading->references.output, 0, "no_checksum",
			  "The recording has no checksum: it may have been edited.");
	return err ?: verify_checksum(reading);
}

static void tell_of_damage(const struct reading *reading, const struct batch_losses *losses)
{
	struct time_range time = losses->time;
	CLEANUP_FREE char *when = measured(time.start_ns) && time.end_ns < MEASURE_MAX
					  ? must_format(", from between %.3f and %.3f s,",
							(double)time.start_ns / NS_PER_S,
							(double)time.end_ns / NS_PER_S)
					  : NULL;

	sink_warn(reading->references.output, 0, "damaged_batch",
		  "DAMAGED: %" PRId64 " of the recording's %" PRId64
		  " batches of events%s failed the "
		  "checksum and had to be left out. If you edited the file, run `UPDATE recording "
		  "SET checksum = NULL` on it in sqlite3.",
		  losses->damaged_batches,
		  reading->batches.last_batch - reading->batches.first_batch + 1, when ?: "");
}

static struct error *read_batch_by_batch(struct reading *reading)
{
	struct batch_losses losses;
	struct error *err = read_whole_table(reading, TABLE_PROGRAMS);

	if (err || (err = verify_checksum(reading)) ||
	    (err = batches_read(&reading->batches, reading->filter, &reading->references, &losses)))
		return err;
	if (losses.rows_outside_batches)
		return checksum_error("it has rows that belong to no batch");
	if (losses.newer_rows)
		sink_warn(reading->references.output, 0, "newer_rows",
			  "%" PRId64 " rows were left out, since only a newer pausewatch knows "
			  "their kind.",
			  losses.newer_rows);
	if (losses.damaged_batches)
		tell_of_damage(reading, &losses);
	/* Send the processes of that time again, marked so that their figures are lower bounds. */
	reading->lost_time = losses.time;
	return measured(losses.time.start_ns) ? read_whole_table(reading, TABLE_PROGRAMS) : NULL;
}

static void tell_of_state(const struct reading *reading)
{
	struct sink sink = reading->references.output;

	if (reading->references.is_rolling)
		sink_note(sink, 0, "rolling_window",
			  "This is a rolling window (--keep): what came before it was dropped.");
	if (reading->state == RECORDING_OPEN && reading->being_written)
		sink_note(sink, 0, "still_recording", "The recording is still being written.");
	else if (reading->state == RECORDING_OPEN)
		sink_warn(
			sink, 0, "interrupted",
			"The recorder was interrupted. The figures stop at its last save, and lack "
			"at most the last second's collections.");
	else if (reading->state == RECORDING_AT_SIZE_LIMIT)
		sink_warn(sink, 0, "size_limit",
			  "The recording reached --max-size. The figures stop there.");
	else if (reading->state != RECORDING_COMPLETE)
		sink_warn(sink, 0, "write_failed",
			  "The recording could not be written to the end. The figures stop early.");
}

static struct error *read_database(struct reading *reading)
{
	struct error *err = open_tables(reading);

	if (!err)
		err = reading->format == 1 || reading->checksum == UNMEASURED
			      ? read_table_by_table(reading)
			      : read_batch_by_batch(reading);
	if (!err)
		tell_of_state(reading);
	sqlite3_finalize(reading->last_counters);
	for (size_t t = 0; t < TABLE_COUNT; t++)
		table_reader_close(reading->tables[t]);
	return err;
}

static struct error *copy_file(const char *from, const char *to)
{
	CLEANUP_CLOSE int in = open(from, O_RDONLY | O_CLOEXEC);
	CLEANUP_CLOSE int out = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

	if (in < 0 || out < 0 || !file_copy_rest(in, out))
		return error_from_errno("cannot copy %s to %s", from, to);
	return NULL;
}

/* After a kill in mid-commit the journal has to be rolled back, which takes a writable file. */
static struct error *read_recovered_copy(const char *path, struct reading *reading)
{
	CLEANUP_FREE char *folder = must_format("%s/pausewatch.XXXXXX", file_scratch_directory());
	CLEANUP_FREE char *real = realpath(path, NULL);

	if (!real || !temporary_create_folder(folder))
		return error_from_errno("cannot make a copy in %s to recover it", folder);

	CLEANUP_FREE char *journal = must_format("%s-journal", real);
	CLEANUP_FREE char *copy = must_format("%s/copy", folder);
	CLEANUP_FREE char *copy_journal = must_format("%s-journal", copy);

	temporary_add(copy);
	temporary_add(copy_journal);

	struct error *err = copy_file(real, copy);
	if (!err)
		err = copy_file(journal, copy_journal);
	if (!err)
		err = open_defensively(copy, SQLITE_OPEN_READWRITE, &reading->db);
	temporary_remove(copy_journal);
	temporary_remove(copy);
	temporary_remove(folder);
	return err ? err : read_database(reading);
}

struct error *recording_read(const char *path, struct time_filter filter, struct sink sink)
{
	struct reading reading = { .filter = filter,
				   .references.output = sink,
				   .being_written = staging_is_being_written(path),
				   .lost_time = { UNMEASURED, UNMEASURED } };
	struct error *err = open_defensively(path, SQLITE_OPEN_READONLY, &reading.db);

	if (!err) {
		err = read_database(&reading);
	} else if (sqlite3_extended_errcode(reading.db) == SQLITE_READONLY_ROLLBACK) {
		error_free(err);
		sqlite3_close(TAKE(reading.db));
		err = read_recovered_copy(path, &reading);
	}
	sqlite3_close(reading.db);
	references_deinit(&reading.references);
	return err;
}
