#include "recording/database.h"

#include <errno.h>

#include "model/measure.h"

struct error *database_error(sqlite3 *db)
{
	int code = sqlite3_errcode(db) & 0xff;

	if (code == SQLITE_FULL && errno == ENOSPC)
		return error_from_errno("the disk is full");
	errno = sqlite3_system_errno(db);
	if (errno && (code == SQLITE_IOERR || code == SQLITE_CANTOPEN))
		return error_from_errno("%s", sqlite3_errmsg(db));
	return error_new("%s", sqlite3_errmsg(db));
}

struct error *database_run(sqlite3 *db, const char *sql)
{
	errno = 0;
	return sqlite3_exec(db, sql, NULL, NULL, NULL) == SQLITE_OK ? NULL : database_error(db);
}

struct error *database_prepare(sqlite3 *db, const char *sql, sqlite3_stmt **ret)
{
	return sqlite3_prepare_v2(db, sql, -1, ret, NULL) == SQLITE_OK ? NULL : database_error(db);
}

bool database_step(sqlite3_stmt *statement)
{
	errno = 0;
	bool done = sqlite3_step(statement) == SQLITE_DONE;

	sqlite3_reset(statement);
	return done;
}

char *database_finish_sql(sqlite3_str *sql)
{
	char *text = must(sqlite3_str_finish(sql));
	char *copy = must_strdup(text);

	sqlite3_free(text);
	return copy;
}

struct error *database_open(const char *path, int flags, sqlite3 **db)
{
	/* To SQLite, "file:x" and ":memory:" are not file names. */
	CLEANUP_FREE char *plain = must_format("%s%s", *path == '/' ? "" : "./", path);

	if (sqlite3_open_v2(plain, db, flags | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK)
		return database_error(must(*db));
	return NULL;
}

struct error *database_integer(sqlite3 *db, const char *sql, int64_t *value)
{
	CLEANUP(sqlite3_finalizep) sqlite3_stmt *query = NULL;

	*value = UNMEASURED;
	if (sqlite3_prepare_v2(db, sql, -1, &query, NULL) != SQLITE_OK)
		return database_error(db);
	int result = sqlite3_step(query);
	if (result != SQLITE_ROW && result != SQLITE_DONE)
		return database_error(db);
	if (result == SQLITE_ROW && sqlite3_column_type(query, 0) != SQLITE_NULL)
		*value = sqlite3_column_int64(query, 0);
	return NULL;
}
