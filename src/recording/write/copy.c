#include "recording/write/copy.h"

static struct error *copy_table(sqlite3 *from, sqlite3 *to, const char *name)
{
	CLEANUP_FREE char *select_sql = must_format("SELECT * FROM %s", name);
	CLEANUP_FREE char *clear_sql = must_format("DELETE FROM %s", name);
	CLEANUP(sqlite3_finalizep) sqlite3_stmt *select = NULL;
	CLEANUP(sqlite3_finalizep) sqlite3_stmt *insert = NULL;
	struct error *err = database_prepare(from, select_sql, &select);

	if (err || (err = database_run(to, clear_sql)))
		return err;

	sqlite3_str *sql = sqlite3_str_new(NULL);
	sqlite3_str_appendf(sql, "INSERT INTO %s VALUES (?", name);
	for (int c = 1; c < sqlite3_column_count(select); c++)
		sqlite3_str_appendall(sql, ", ?");
	sqlite3_str_appendall(sql, ")");

	CLEANUP_FREE char *insert_sql = database_finish_sql(sql);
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

/* Rowids count from 1 without a gap, so each row gets the one that its batch names. */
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
