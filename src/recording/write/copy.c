#include "recording/write/copy.h"

#include "recording/schema.h"

/* Batches name rows by their rowids, which have gaps in a rolling recording. */
static char *insert_sql_for(sqlite3_stmt *select, const char *table)
{
	sqlite3_str *sql = sqlite3_str_new(NULL);
	int count = sqlite3_column_count(select);

	sqlite3_str_appendf(sql, "INSERT INTO %s (", table);
	for (int c = 0; c < count; c++)
		sqlite3_str_appendf(sql, "%s%s", c ? ", " : "", sqlite3_column_name(select, c));
	sqlite3_str_appendall(sql, ") VALUES (?");
	for (int c = 1; c < count; c++)
		sqlite3_str_appendall(sql, ", ?");
	sqlite3_str_appendall(sql, ")");
	return database_finish_sql(sql);
}

static bool is_batched(const char *table)
{
	for (enum table_id t = FIRST_BATCHED_TABLE; t < TABLE_COUNT; t++)
		if (!strcmp(schema_tables[t].name, table))
			return true;
	return false;
}

static struct error *copy_table(sqlite3 *from, sqlite3 *to, const char *name)
{
	CLEANUP_FREE char *select_sql =
		must_format("SELECT %s* FROM %s", is_batched(name) ? "rowid, " : "", name);
	CLEANUP_FREE char *clear_sql = must_format("DELETE FROM %s", name);
	CLEANUP(sqlite3_finalizep) sqlite3_stmt *select = NULL;
	CLEANUP(sqlite3_finalizep) sqlite3_stmt *insert = NULL;
	struct error *err = database_prepare(from, select_sql, &select);

	if (err || (err = database_run(to, clear_sql)))
		return err;

	CLEANUP_FREE char *insert_sql = insert_sql_for(select, name);
	if ((err = database_prepare(to, insert_sql, &insert)))
		return err;

	int result;
	while ((result = sqlite3_step(select)) == SQLITE_ROW) {
		for (int c = 0; c < sqlite3_column_count(select); c++)
			sqlite3_bind_value(insert, c + 1, sqlite3_column_value(select, c));
		if (!database_step(insert))
			return database_error(to);
	}
	return result == SQLITE_DONE ? NULL : database_error(from);
}

struct error *recording_copy(sqlite3 *from, const char *path)
{
	CLEANUP(sqlite3_closep) sqlite3 *to = NULL;
	CLEANUP(sqlite3_finalizep) sqlite3_stmt *tables = NULL;
	struct error *err = database_open(path, SQLITE_OPEN_READWRITE, &to);

	if (!err)
		err = database_run(to, "BEGIN");
	if (!err)
		err = database_prepare(from, "SELECT name FROM sqlite_master WHERE type = 'table'",
				       &tables);
	while (!err && sqlite3_step(tables) == SQLITE_ROW)
		err = copy_table(from, to, (const char *)sqlite3_column_text(tables, 0));
	return err ? err : database_run(to, "COMMIT");
}
