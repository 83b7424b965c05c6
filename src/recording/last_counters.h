/* A process's account, as its rows in the table `last_counters`. */
#pragma once

#include "recording/schema.h"

#define LAST_COUNTERS_INSERT "REPLACE INTO last_counters VALUES (?, ?, ?)"
#define LAST_COUNTERS_CLEAR "DELETE FROM last_counters WHERE process = ?"
#define LAST_COUNTERS_SELECT "SELECT name, value FROM last_counters WHERE process = ?"

/* What last_counters_read gives once the account has been written. */
uint64_t last_counters_hash(const struct process *process);

/* Each takes statements prepared from the SQL above. After false, see database_error. */
bool last_counters_write(const struct process *process, sqlite3_stmt *clear, sqlite3_stmt *insert);
bool last_counters_read(struct process *process, sqlite3_stmt *select, uint64_t *hash);
