#include "recording/write/schema_sql.h"

#include <string.h>

#define TIME_WEIGHTS "weight_type IN (0, 1)"
_Static_assert(WEIGHT_TYPE_CPU == 0 && WEIGHT_TYPE_GC == 1, "see TIME_WEIGHTS");

static bool is_keyed(const struct schema_table *table)
{
	return table == &schema_tables[TABLE_PROGRAMS];
}

static void create_table(sqlite3_str *sql, const struct schema_table *table)
{
	static const char *const declarations[] = {
		[COLUMN_QUANTITY] = "INTEGER",
		[COLUMN_REQUIRED] = "INTEGER NOT NULL",
		[COLUMN_ENUM] = "INTEGER NOT NULL DEFAULT 0",
		[COLUMN_TEXT] = "TEXT",
	};

	sqlite3_str_appendf(sql, "CREATE TABLE %s (", table->name);
	for (size_t c = 0; c < table->column_count; c++)
		sqlite3_str_appendf(sql, "%s\n  %s %s%s", c ? "," : "", table->columns[c].name,
				    declarations[table->columns[c].type],
				    is_keyed(table) && !c ? " PRIMARY KEY" : "");
	sqlite3_str_appendall(sql, "\n);");
}

static const char *old_name(const struct column *column)
{
	return column->format_1_name ?: column->name;
}

/* `pattern` gets the name that each column of format 1 has now, and then its name there. */
static void list_old_columns(sqlite3_str *sql, const struct schema_table *table,
			     const char *pattern, const char *separator)
{
	for (size_t c = 0; c < table->column_count && table->columns[c].since == 1; c++) {
		sqlite3_str_appendall(sql, c ? separator : "");
		sqlite3_str_appendf(sql, pattern, table->columns[c].name,
				    old_name(&table->columns[c]));
	}
}

static void create_view(sqlite3_str *sql, const struct schema_table *table)
{
	sqlite3_str_appendf(sql, "CREATE VIEW %s AS SELECT ", table->format_1_name);
	list_old_columns(sql, table, "%s AS %s", ", ");
	for (size_t c = 0; is_keyed(table) && c < account_column_count; c++)
		sqlite3_str_appendf(sql,
				    ",\n  (SELECT value FROM last_counters WHERE process = id AND "
				    "name = %Q) AS %s",
				    account_columns[c].name + strlen(ACCOUNT_PREFIX),
				    account_columns[c].name);
	sqlite3_str_appendf(sql, " FROM %s%s;", table->name,
			    table->event == EVENT_SAMPLE ? " WHERE " TIME_WEIGHTS : "");
}

static void insert_through_view(sqlite3_str *sql, const struct schema_table *table)
{
	bool is_sample = table->event == EVENT_SAMPLE;

	sqlite3_str_appendf(sql, "INSERT INTO %s (", table->name);
	list_old_columns(sql, table, "%s%.0s", ", ");
	sqlite3_str_appendf(sql, "%s) VALUES (", is_sample ? ", weight_type" : "");
	list_old_columns(sql, table, "%.0sNEW.%s", ", ");
	if (is_sample)
		sqlite3_str_appendf(sql, ", NEW.type = %d", SAMPLE_PAUSE);
	sqlite3_str_appendall(sql, ");");
}

/* A row of a view has no id, so it is found by its values. */
static void find_old_row(sqlite3_str *sql, const struct schema_table *table)
{
	if (is_keyed(table)) {
		sqlite3_str_appendall(sql, " WHERE id = OLD.id;");
		return;
	}
	sqlite3_str_appendall(sql, " WHERE ");
	list_old_columns(sql, table, "%s IS OLD.%s", " AND ");
	sqlite3_str_appendall(sql, ";");
}

/* So that SQL which edits the tables of format 1, as to take out what is private, still runs. */
static void create_triggers(sqlite3_str *sql, const struct schema_table *table)
{
	const char *begin = "CREATE TRIGGER %s_%s INSTEAD OF %s ON %s BEGIN ";
	const char *view = table->format_1_name;

	sqlite3_str_appendf(sql, begin, view, "insert", "INSERT", view);
	insert_through_view(sql, table);
	sqlite3_str_appendall(sql, "END;");

	sqlite3_str_appendf(sql, begin, view, "update", "UPDATE", view);
	sqlite3_str_appendf(sql, "UPDATE %s SET ", table->name);
	list_old_columns(sql, table, "%s = NEW.%s", ", ");
	find_old_row(sql, table);
	for (size_t c = 0; is_keyed(table) && c < account_column_count; c++)
		sqlite3_str_appendf(sql, "%s(NEW.id, %Q, NEW.%s)%s",
				    c ? ", " : "REPLACE INTO last_counters VALUES ",
				    account_columns[c].name + strlen(ACCOUNT_PREFIX),
				    account_columns[c].name,
				    c + 1 == account_column_count ? ";" : "");
	sqlite3_str_appendall(sql, "END;");

	sqlite3_str_appendf(sql, begin, view, "delete", "DELETE", view);
	sqlite3_str_appendf(sql, "DELETE FROM %s", table->name);
	find_old_row(sql, table);
	sqlite3_str_appendall(sql, "END;");
}

char *schema_create_sql(void)
{
	sqlite3_str *sql = sqlite3_str_new(NULL);

	sqlite3_str_appendf(
		sql,
		"BEGIN; PRAGMA application_id = %d; PRAGMA user_version = %d;"
		"CREATE TABLE recording (state INTEGER NOT NULL, checksum INTEGER,"
		" first_batch INTEGER NOT NULL, last_batch INTEGER NOT NULL);"
		"INSERT INTO recording VALUES (0, 0, 1, 0);"
		"CREATE TABLE batches (id INTEGER PRIMARY KEY, start_ns INTEGER, end_ns INTEGER,"
		" parts TEXT NOT NULL, checksum INTEGER NOT NULL);"
		"CREATE TABLE last_counters (process INTEGER NOT NULL, name TEXT NOT NULL,"
		" value INTEGER, PRIMARY KEY (process, name)) WITHOUT ROWID;"
		"CREATE TABLE weight_types (id INTEGER PRIMARY KEY, name TEXT, title TEXT,"
		" unit TEXT, is_snapshot INTEGER);",
		RECORDING_APPLICATION_ID, RECORDING_FORMAT);
	for (int w = 0; w < WEIGHT_TYPE_COUNT; w++)
		sqlite3_str_appendf(sql, "INSERT INTO weight_types VALUES (%d, %Q, %Q, %Q, %d);", w,
				    weight_types[w].name, weight_types[w].title,
				    weight_unit_name(weight_types[w].unit),
				    weight_types[w].is_snapshot);
	for (const struct schema_table *table = schema_tables; table < schema_tables + TABLE_COUNT;
	     table++) {
		create_table(sql, table);
		if (table->format_1_name) {
			create_view(sql, table);
			create_triggers(sql, table);
		}
	}
	sqlite3_str_appendall(sql, "COMMIT;");
	return database_finish_sql(sql);
}

char *schema_insert_sql(const struct schema_table *table)
{
	sqlite3_str *sql = sqlite3_str_new(NULL);

	sqlite3_str_appendf(sql, "%s INTO %s VALUES (?", is_keyed(table) ? "REPLACE" : "INSERT",
			    table->name);
	for (size_t c = 1; c < table->column_count; c++)
		sqlite3_str_appendall(sql, ", ?");
	sqlite3_str_appendall(sql, ")");
	return database_finish_sql(sql);
}
