#include "recording/reader.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "recording/schema.h"
#include "recording/staging.h"
#include "recording/state.h"

#define WRITER_PATIENCE_MS 10000
#define LONGEST_VALUE (16 << 20)

struct ids {
	int64_t frames, stacks;
};

struct reading {
	sqlite3 *db;
	struct sink sink;
	const struct schema_table *table;
	uint64_t checksum;
	ARRAY(struct ids) by_process;
	bool being_written;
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
	sqlite3_busy_timeout(*db, WRITER_PATIENCE_MS);
	/* The read that begins the transaction is also the one that meets a leftover journal. */
	return database_run(*db, "PRAGMA cell_size_check = ON; BEGIN; PRAGMA schema_version;"
				 "PRAGMA cache_size = -512");
}

static struct error *check_format(sqlite3 *db)
{
	int64_t application, format;
	struct error *err = database_integer(db, "PRAGMA application_id", &application);

	if (err || (err = database_integer(db, "PRAGMA user_version", &format)))
		return err;
	if (application != RECORDING_APPLICATION_ID || format < 1)
		return error_new("it is an SQLite database, but not a pausewatch recording");
	if (format > RECORDING_FORMAT)
		return error_new("it has format %" PRId64 ", and this pausewatch reads up to "
				 "format %d; use a newer pausewatch",
				 format, RECORDING_FORMAT);
	return NULL;
}

static bool belongs(struct reading *reading, struct event event)
{
	size_t process = (size_t)event_process(event);

	if (event.type == EVENT_PROCESS) {
		*ARRAY_PUSH(reading->by_process) = (struct ids){ 0 };
		return process == reading->by_process.count;
	}
	if (process > reading->by_process.count)
		return false;
	if (event.type == EVENT_NOTE)
		return event.note->text != NULL;
	if (event.type == EVENT_SOURCE_TEXT)
		return !process && event.source_text->file && event.source_text->text;
	if (!process)
		return false;

	struct ids *ids = &reading->by_process.items[process - 1];
	if (event.type == EVENT_FRAME)
		return event.frame->id == ++ids->frames && event.frame->name;
	if (event.type == EVENT_STACK)
		return event.stack->id == ++ids->stacks && event.stack->caller < event.stack->id &&
		       event.stack->frame >= 1 && event.stack->frame <= ids->frames;
	return event.type != EVENT_SAMPLE || event.sample->stack <= ids->stacks;
}

/* As an aggregate function it gets whole rows, which is twice as fast as stepping through them. */
static void take_row(sqlite3_context *context, int, sqlite3_value **values)
{
	struct reading *reading = sqlite3_user_data(context);
	union any_event row;
	struct event event = { .type = reading->table->event, .any = &row };
	uint64_t hash;

	if (!schema_load(reading->table, values, &row, &hash) || !belongs(reading, event)) {
		sqlite3_result_error(context, "a row holds an impossible value", -1);
		return;
	}
	reading->checksum += hash;
	reading->sink.accept(reading->sink.self, event);
}

static void end_rows(sqlite3_context *)
{
}

static struct error *read_tables(struct reading *reading)
{
	if (sqlite3_create_function(reading->db, "take_row", -1, SQLITE_UTF8 | SQLITE_DIRECTONLY,
				    reading, NULL, take_row, end_rows) != SQLITE_OK)
		return database_error(reading->db);
	for (size_t t = 0; t < schema_table_count; t++) {
		const struct schema_table *table = &schema_tables[t];
		CLEANUP_FREE char *columns = schema_column_list(table);
		CLEANUP_FREE char *sql = must_format("SELECT take_row(%s) FROM %s NOT INDEXED",
						     columns, table->name);

		reading->table = table;
		struct error *err = database_run(reading->db, sql);
		if (err)
			return error_wrap(err, "its table %s is damaged", table->name);
	}
	return NULL;
}

static const char *explain_state(int64_t state, bool being_written)
{
	switch (state) {
	case RECORDING_OPEN:
		return being_written ? "The recording is still being written."
				     : "The recorder was interrupted. The figures stop at its last "
				       "save, less than a second earlier.";
	case RECORDING_AT_SIZE_LIMIT:
		return "The recording reached --max-size. The figures stop there.";
	default:
		return "The recording could not be written to the end. The figures stop early.";
	}
}

static struct error *read_database(struct reading *reading)
{
	int64_t state, checksum;
	struct error *err = check_format(reading->db);

	if (err)
		return err;
	if ((err = database_integer(reading->db, "SELECT state FROM recording", &state)) ||
	    (err = database_integer(reading->db, "SELECT checksum FROM recording", &checksum)))
		return error_wrap(err, "it is damaged");
	if ((err = read_tables(reading)))
		return err;
	if (!measured(state))
		return error_new("it is damaged: its table recording is empty");
	if (checksum == UNMEASURED)
		sink_note(reading->sink, 0,
			  "The recording has no checksum: it may have been edited.");
	else if ((uint64_t)checksum != (reading->checksum & MEASURE_MAX))
		return error_new("its rows do not match its checksum, so it was damaged or edited; "
				 "to read it anyway, run `UPDATE recording SET checksum = NULL` on "
				 "it in sqlite3");
	if (state != RECORDING_COMPLETE)
		sink_note(reading->sink, 0, "%s", explain_state(state, reading->being_written));
	return NULL;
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

	if (!real || !mkdtemp(folder))
		return error_from_errno("cannot make a copy in %s to recover it", folder);

	CLEANUP_FREE char *journal = must_format("%s-journal", real);
	CLEANUP_FREE char *copy = must_format("%s/copy", folder);
	CLEANUP_FREE char *copy_journal = must_format("%s-journal", copy);
	struct error *err = copy_file(real, copy);

	if (!err)
		err = copy_file(journal, copy_journal);
	if (!err)
		err = open_defensively(copy, SQLITE_OPEN_READWRITE, &reading->db);
	unlink(copy_journal);
	unlink(copy);
	rmdir(folder);
	return err ? err : read_database(reading);
}

struct error *recording_read(const char *path, struct sink sink)
{
	struct reading reading = { .sink = sink, .being_written = staging_is_being_written(path) };
	struct error *err = open_defensively(path, SQLITE_OPEN_READONLY, &reading.db);

	if (!err) {
		err = read_database(&reading);
	} else if (sqlite3_extended_errcode(reading.db) == SQLITE_READONLY_ROLLBACK) {
		error_free(err);
		sqlite3_close(TAKE(reading.db));
		err = read_recovered_copy(path, &reading);
	}
	sqlite3_close(reading.db);
	free(reading.by_process.items);
	return err;
}
