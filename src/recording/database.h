/* SQLite's calls, in our error convention. */
#pragma once

#include <sqlite3.h>
#include <stdint.h>

#include "base/error.h"

/* The database's last failure, with the system's reason if there is one. */
[[nodiscard]] struct error *database_error(sqlite3 *db);
[[nodiscard]] struct error *database_run(sqlite3 *db, const char *sql);
[[nodiscard]] struct error *database_prepare(sqlite3 *db, const char *sql, sqlite3_stmt **ret);
/* Runs a statement that gives no rows, and resets it. After false, see database_error. */
bool database_step(sqlite3_stmt *statement);
/* Ends the string, and gives its text. The caller frees that. */
char *database_finish_sql(sqlite3_str *sql);
/* Opens a file by its path, whatever that looks like. The caller closes *db even on failure. */
[[nodiscard]] struct error *database_open(const char *path, int flags, sqlite3 **db);
/* The first value of a query; UNMEASURED for NULL or no row. */
[[nodiscard]] struct error *database_integer(sqlite3 *db, const char *sql, int64_t *value);

DEFINE_CLEANUP(sqlite3 *, sqlite3_close)
DEFINE_CLEANUP(sqlite3_stmt *, sqlite3_finalize)
