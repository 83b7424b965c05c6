#include "recording/row.h"

#include <string.h>

#include "wire/hash.h"

static uint64_t hash_text(uint64_t hash, const char *text)
{
	return hash_bytes(hash, text, strlen(text));
}

static uint64_t hash_null(uint64_t hash, const struct column *column)
{
	return column->since == 1 ? hash_word(hash, (uint64_t)UNMEASURED) : hash;
}

static bool is_null(const struct column *column, const void *field)
{
	return column->type == COLUMN_TEXT
		       ? !*(const char *const *)field
		       : column->type != COLUMN_ENUM &&
				 !measured(measure_checked(*(const int64_t *)field));
}

struct row_digest row_bind(const struct schema_table *table, const void *row, sqlite3_stmt *insert)
{
	struct row_digest digest = { HASH_SEED, 0 };

	for (size_t c = 0; c < table->column_count; c++) {
		const struct column *column = &table->columns[c];
		const void *field = (const char *)row + column->offset;
		int parameter = (int)c + 1;

		if (is_null(column, field)) {
			sqlite3_bind_null(insert, parameter);
			digest.hash = hash_null(digest.hash, column);
			continue;
		}
		digest.filled_columns |= UINT64_C(1) << c;
		if (column->type == COLUMN_TEXT) {
			const char *text = *(const char *const *)field;

			sqlite3_bind_text(insert, parameter, text, -1, SQLITE_STATIC);
			digest.hash = hash_text(digest.hash, text);
			continue;
		}
		int64_t value = column->type == COLUMN_ENUM ? *(const unsigned *)field
							    : *(const int64_t *)field;
		sqlite3_bind_int64(insert, parameter, value);
		digest.hash = hash_word(digest.hash, (uint64_t)value);
	}
	return digest;
}

void row_clear_field(const struct column *column, void *row)
{
	void *field = (char *)row + column->offset;

	if (column->type == COLUMN_TEXT)
		*(const char **)field = NULL;
	else if (column->type == COLUMN_ENUM)
		*(unsigned *)field = 0;
	else
		*(int64_t *)field = column->type == COLUMN_QUANTITY ? UNMEASURED : 0;
}

static uint64_t hash_unknown(uint64_t hash, sqlite3_value *value)
{
	if (sqlite3_value_type(value) == SQLITE_INTEGER)
		return hash_word(hash, (uint64_t)sqlite3_value_int64(value));

	const char *text = (const char *)sqlite3_value_text(value);
	return text ? hash_text(hash, text) : hash;
}

enum row_state row_load(const struct column *const *columns, sqlite3_value **values, size_t count,
			void *row, uint64_t *hash)
{
	enum row_state state = ROW_VALID;
	uint64_t sum = HASH_SEED;

	for (size_t c = 0; c < count; c++) {
		const struct column *column = columns[c];

		if (!column) {
			sum = hash_unknown(sum, values[c]);
			continue;
		}
		void *field = (char *)row + column->offset;
		if (column->type == COLUMN_TEXT) {
			const char *text = (const char *)sqlite3_value_text(values[c]);

			*(const char **)field = text;
			sum = text ? hash_text(sum, text) : hash_null(sum, column);
			continue;
		}
		int64_t value = sqlite3_value_int64(values[c]);
		if (!value && column->type == COLUMN_QUANTITY &&
		    sqlite3_value_type(values[c]) == SQLITE_NULL) {
			*(int64_t *)field = UNMEASURED;
			sum = hash_null(sum, column);
			continue;
		}
		if ((uint64_t)value > MEASURE_MAX)
			return ROW_IMPOSSIBLE;
		if (column->type != COLUMN_ENUM)
			*(int64_t *)field = value;
		else if (value < column->limit)
			*(unsigned *)field = (unsigned)value;
		else
			state = ROW_NEWER;
		sum = hash_word(sum, (uint64_t)value);
	}
	*hash = sum;
	return state;
}
