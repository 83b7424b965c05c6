#include "recording/last_counters.h"

#include <string.h>

#include "wire/hash.h"

static const char *counter_name(size_t column)
{
	return account_columns[column].name + strlen(ACCOUNT_PREFIX);
}

static int64_t counter_value(const struct process *process, size_t column)
{
	return measure_checked(
		*(const int64_t *)((const char *)process + account_columns[column].offset));
}

static uint64_t hash_counter(const struct process *process, const char *name, int64_t value)
{
	return hash_bytes(hash_word(hash_word(HASH_SEED, (uint64_t)process->id), (uint64_t)value),
			  name, strlen(name));
}

uint64_t last_counters_hash(const struct process *process)
{
	uint64_t sum = 0;

	for (size_t c = 0; c < account_column_count; c++)
		if (measured(counter_value(process, c)))
			sum += hash_counter(process, counter_name(c), counter_value(process, c));
	return sum;
}

bool last_counters_write(const struct process *process, sqlite3_stmt *clear, sqlite3_stmt *insert)
{
	sqlite3_bind_int64(clear, 1, process->id);
	sqlite3_bind_int64(insert, 1, process->id);

	bool written = database_step(clear);
	for (size_t c = 0; written && c < account_column_count; c++) {
		if (!measured(counter_value(process, c)))
			continue;
		sqlite3_bind_text(insert, 2, counter_name(c), -1, SQLITE_STATIC);
		sqlite3_bind_int64(insert, 3, counter_value(process, c));
		written = database_step(insert);
	}
	return written;
}

bool last_counters_read(struct process *process, sqlite3_stmt *select, uint64_t *hash)
{
	int result;

	process->account = account_unmeasured();
	sqlite3_bind_int64(select, 1, process->id);
	while ((result = sqlite3_step(select)) == SQLITE_ROW) {
		const char *name = (const char *)sqlite3_column_text(select, 0) ?: "";
		int64_t value = sqlite3_column_type(select, 1) == SQLITE_NULL
					? UNMEASURED
					: sqlite3_column_int64(select, 1);

		*hash += hash_counter(process, name, value);
		for (size_t c = 0; c < account_column_count; c++)
			if (!strcmp(name, counter_name(c)))
				*(int64_t *)((char *)process + account_columns[c].offset) =
					measure_checked(value);
	}
	sqlite3_reset(select);
	return result == SQLITE_DONE;
}
