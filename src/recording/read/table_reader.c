#include "recording/read/table_reader.h"

#include <stdlib.h>
#include <string.h>

struct table_reader {
	sqlite3 *db;
	const struct schema_table *table;
	const char *name;
	int64_t format;
	ARRAY(const struct column *) columns;
	struct strings names; /* Of those columns. None if the table came after the file. */
	sqlite3_stmt *select;
	uint64_t selected_columns; /* It gives NULL for the others. */
	union any_event row;

	row_handler *handler;
	void *context;
	uint64_t checksum;
};

/* Format 1 had no weight types and no counts of notes. */
static void fill_in_for_format_1(enum event_type type, union any_event *row)
{
	if (type == EVENT_SAMPLE)
		row->sample.weight_type =
			row->sample.type == SAMPLE_PAUSE ? WEIGHT_TYPE_GC : WEIGHT_TYPE_CPU;
	if (type == EVENT_NOTE)
		row->note.count = 1;
}

/* As an aggregate function it gets whole rows, which is twice as fast as stepping through them. */
static void take_row(sqlite3_context *call, int, sqlite3_value **values)
{
	struct table_reader *reader = sqlite3_user_data(call);
	struct event event = { .type = reader->table->event, .any = &reader->row };
	uint64_t hash = 0;
	enum row_state state =
		row_load(reader->columns.items, values, reader->columns.count, &reader->row, &hash);

	if (reader->format == 1)
		fill_in_for_format_1(event.type, &reader->row);
	reader->checksum += hash;
	if (state == ROW_IMPOSSIBLE || !reader->handler(reader->context, event, state))
		sqlite3_result_error(call, "a row holds an impossible value", -1);
}

static void end_rows(sqlite3_context *)
{
}

static void add_column(struct table_reader *reader, const struct column *column, const char *name)
{
	strings_add(&reader->names, name);
	*ARRAY_PUSH(reader->columns) = column;
}

static void add_format_1_columns(struct table_reader *reader)
{
	const struct schema_table *table = reader->table;

	for (const struct column *c = table->columns; c < table->columns + table->column_count; c++)
		if (c->since == 1)
			add_column(reader, c, c->format_1_name ?: c->name);
	for (size_t c = 0; table->event == EVENT_PROCESS && c < account_column_count; c++)
		if (account_columns[c].since == 1)
			add_column(reader, &account_columns[c], account_columns[c].name);
}

static const struct column *column_named(const struct schema_table *table, const char *name)
{
	for (size_t c = 0; c < table->column_count; c++)
		if (!strcmp(table->columns[c].name, name))
			return &table->columns[c];
	return NULL;
}

static struct error *add_columns_by_name(struct table_reader *reader)
{
	CLEANUP_FREE char *question = must_format("PRAGMA table_info(%s)", reader->name);
	CLEANUP(sqlite3_finalizep) sqlite3_stmt *info = NULL;
	struct error *err = database_prepare(reader->db, question, &info);

	while (!err && sqlite3_step(info) == SQLITE_ROW) {
		const char *name = (const char *)sqlite3_column_text(info, 1) ?: "";

		if (strchr(name, ']'))
			return error_new("a column has an impossible name");
		add_column(reader, column_named(reader->table, name), name);
	}
	return err;
}

static struct error *select_columns(struct table_reader *reader, uint64_t columns)
{
	sqlite3_str *sql = sqlite3_str_new(NULL);

	sqlite3_str_appendf(sql, "SELECT take_%s(", reader->table->name);
	for (size_t c = 0; c < reader->names.count; c++)
		sqlite3_str_appendf(sql,
				    c >= MOST_COLUMNS || columns >> c & 1 ? "%s[%s]" : "%sNULL",
				    c ? ", " : "", reader->names.items[c]);
	sqlite3_str_appendf(sql, ") FROM %s NOT INDEXED WHERE rowid BETWEEN ? AND ?", reader->name);

	CLEANUP_FREE char *text = database_finish_sql(sql);
	sqlite3_finalize(TAKE(reader->select));
	reader->selected_columns = columns;
	return database_prepare(reader->db, text, &reader->select);
}

static struct error *prepare(struct table_reader *reader)
{
	CLEANUP_FREE char *function = must_format("take_%s", reader->table->name);
	struct error *err = NULL;

	if (reader->format == 1)
		add_format_1_columns(reader);
	else
		err = add_columns_by_name(reader);
	if (err || (!reader->columns.count && reader->table->since > 1))
		return err;
	if (sqlite3_create_function(reader->db, function, -1, SQLITE_UTF8 | SQLITE_DIRECTONLY,
				    reader, NULL, take_row, end_rows) != SQLITE_OK)
		return database_error(reader->db);
	return select_columns(reader, 0);
}

struct error *table_reader_open(sqlite3 *db, enum table_id table, int64_t format,
				struct table_reader **ret)
{
	struct table_reader *reader = must_calloc(1, sizeof(*reader));

	reader->db = db;
	reader->table = &schema_tables[table];
	reader->format = format;
	reader->name = (format == 1 ? reader->table->format_1_name : NULL) ?: reader->table->name;
	for (size_t c = 0; c < reader->table->column_count; c++)
		row_clear_field(&reader->table->columns[c], &reader->row);

	struct error *err = reader->table->since <= format ? prepare(reader) : NULL;
	if (err) {
		err = error_wrap(err, "its table %s is damaged", reader->name);
		table_reader_close(reader);
		return err;
	}
	*ret = reader;
	return NULL;
}

void table_reader_close(struct table_reader *reader)
{
	if (!reader)
		return;
	sqlite3_finalize(reader->select);
	free(reader->columns.items);
	strings_clear(&reader->names);
	free(reader);
}

struct error *table_reader_read(struct table_reader *reader, struct batch_part part,
				row_handler *handler, void *context, uint64_t *checksum)
{
	struct error *err = NULL;

	if (!reader->columns.count)
		return NULL;
	if (!reader->select || part.filled_columns & ~reader->selected_columns)
		err = select_columns(reader, reader->selected_columns | part.filled_columns);
	if (err)
		return error_wrap(err, "its table %s is damaged", reader->name);
	reader->handler = handler;
	reader->context = context;
	reader->checksum = 0;
	sqlite3_bind_int64(reader->select, 1, part.first_row);
	sqlite3_bind_int64(reader->select, 2, part.last_row);

	err = sqlite3_step(reader->select) == SQLITE_ROW ? NULL : database_error(reader->db);
	sqlite3_reset(reader->select);
	*checksum += reader->checksum;
	return error_wrap(err, "its table %s is damaged", reader->name);
}

struct error *table_reader_last_row(const struct table_reader *reader, int64_t *row)
{
	CLEANUP_FREE char *sql = must_format("SELECT max(rowid) FROM %s", reader->name);

	*row = UNMEASURED;
	return reader->select ? database_integer(reader->db, sql, row) : NULL;
}
