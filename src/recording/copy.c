#include "recording/copy.h"

#include "recording/schema.h"

static struct error *copy_table(sqlite3 *from, sqlite3 *to, const char *name,
				const char *insert_sql)
{
	CLEANUP_FREE char *select_sql = must_format("SELECT * FROM %s", name);
	CLEANUP(sqlite3_finalizep) sqlite3_stmt *select = NULL;
	CLEANUP(sqlite3_finalizep) sqlite3_stmt *insert = NULL;
	int result;

	if (sqlite3_prepare_v2(from, select_sql, -1, &select, NULL) != SQLITE_OK)
		return database_error(from);
	if (sqlite3_prepare_v2(to, insert_sql, -1, &insert, NULL) != SQLITE_OK)
		return database_error(to);
	while ((result = sqlite3_step(select)) == SQLITE_ROW) {
		for (int c = 0; c < sqlite3_column_count(select); c++)
			sqlite3_bind_value(insert, c + 1, sqlite3_column_value(select, c));
		if (sqlite3_step(insert) != SQLITE_DONE)
			return database_error(to);
		sqlite3_reset(insert);
	}
	return result == SQLITE_DONE ? NULL : database_error(from);
}

struct error *recording_copy(sqlite3 *from, const char *path)
{
	CLEANUP(sqlite3_closep) sqlite3 *to = NULL;
	struct error *err = database_open(path, SQLITE_OPEN_READWRITE, &to);

	if (!err)
		err = database_run(to, "BEGIN");
	if (!err)
		err = copy_table(from, to, "recording",
				 "UPDATE recording SET state = ?, checksum = ?");
	for (size_t t = 0; !err && t < schema_table_count; t++) {
		CLEANUP_FREE char *insert_sql = schema_insert_sql(&schema_tables[t]);

		err = copy_table(from, to, schema_tables[t].name, insert_sql);
	}
	return err ? err : database_run(to, "COMMIT");
}
