#include "recording/schema.h"

#include <string.h>

#include "wire/hash.h"

// clang-format off
#define COLUMN(type, name, field) { name, offsetof(ROW, field), type, 0 }
#define QUANTITY(field) COLUMN(COLUMN_QUANTITY, #field, field)
#define REQUIRED(field) COLUMN(COLUMN_REQUIRED, #field, field)
#define TEXT(field) COLUMN(COLUMN_TEXT, #field, field)
#define ENUM(field, limit) { #field, offsetof(ROW, field), COLUMN_ENUM, limit }
#define ACCOUNT(field) COLUMN(COLUMN_QUANTITY, "own_" #field, account.field)
#define COST(name, field) \
	COLUMN(COLUMN_QUANTITY, name "wall_ns", field.wall_ns), \
	COLUMN(COLUMN_QUANTITY, name "cpu_ns", field.cpu_ns)

#define ROW struct process
static const struct column process_columns[] = {
	REQUIRED(id), QUANTITY(pid), QUANTITY(parent_pid), TEXT(title),
	TEXT(runtime), TEXT(version), TEXT(description), TEXT(source), REQUIRED(sight),
	QUANTITY(start_ns), QUANTITY(end_ns), QUANTITY(epoch_ns), ENUM(ending, ENDING_COUNT),
	QUANTITY(missed_collections), QUANTITY(dropped_events),
	ACCOUNT(collections), ACCOUNT(major), ACCOUNT(gc_cpu_ns), ACCOUNT(gc_cpu_resolution_ns),
	ACCOUNT(allocated_objects), ACCOUNT(first_heap_slots), ACCOUNT(last_heap_slots),
	ACCOUNT(taken_ns), ACCOUNT(collections_before),
	COST("own_init_", account.init), COST("own_mutator_", account.mutator),
	COST("own_concurrent_", account.concurrent), COST("own_total_", account.total),
	ACCOUNT(time_resolution_ns), ACCOUNT(allocated_bytes), ACCOUNT(memory_bytes),
	ACCOUNT(max_residency_bytes), ACCOUNT(mean_residency_bytes), ACCOUNT(residency_samples),
};
#undef ROW

#define ROW struct pause
static const struct column pause_columns[] = {
	REQUIRED(process), QUANTITY(collection), ENUM(kind, GC_KIND_COUNT), QUANTITY(thread),
	QUANTITY(start_ns), COST("", paused), COST("mark_", mark), COST("sweep_", sweep), TEXT(name),
};
#undef ROW

#define ROW struct collection
static const struct column collection_columns[] = {
	REQUIRED(process), REQUIRED(id), QUANTITY(number), QUANTITY(start_ns), QUANTITY(end_ns),
	ENUM(kind, GC_KIND_COUNT), ENUM(extent, EXTENT_COUNT), TEXT(cause), TEXT(major_cause),
	QUANTITY(compacted), QUANTITY(pause_count),
	COST("pause_", paused), COST("mark_", mark), COST("sweep_", sweep),
	QUANTITY(heap_slots), QUANTITY(live_slots_before), QUANTITY(live_slots_after),
	QUANTITY(old_objects), QUANTITY(allocated_objects), QUANTITY(heap_bytes),
	QUANTITY(used_before_bytes), QUANTITY(used_after_bytes), TEXT(heap),
};
#undef ROW

#define ROW struct span
static const struct column span_columns[] = {
	REQUIRED(process), ENUM(type, SPAN_TYPE_COUNT), QUANTITY(start_ns), QUANTITY(wall_ns), TEXT(name),
};
#undef ROW

#define ROW struct totals
static const struct column totals_columns[] = {
	REQUIRED(process), ENUM(kind, GC_KIND_COUNT), QUANTITY(count), COST("", paused),
	QUANTITY(max_ns), QUANTITY(resolution_ns),
};
#undef ROW

#define ROW struct frame
static const struct column frame_columns[] = {
	REQUIRED(process), REQUIRED(id), ENUM(type, FRAME_TYPE_COUNT), TEXT(name), TEXT(file),
};
#undef ROW

#define ROW struct stack
static const struct column stack_columns[] = {
	REQUIRED(process), REQUIRED(id), REQUIRED(caller), REQUIRED(frame), QUANTITY(line),
};
#undef ROW

#define ROW struct sample
static const struct column sample_columns[] = {
	REQUIRED(process), QUANTITY(thread), QUANTITY(start_ns), ENUM(type, SAMPLE_TYPE_COUNT),
	REQUIRED(stack), REQUIRED(count), REQUIRED(weight_ns),
};
#undef ROW

#define ROW struct source_text
static const struct column source_columns[] = { REQUIRED(process), TEXT(file), TEXT(text) };
#undef ROW

#define ROW struct note
static const struct column note_columns[] = { REQUIRED(process), TEXT(text) };
#undef ROW

const struct schema_table schema_tables[] = {
	{ "processes", process_columns, ARRAY_SIZE(process_columns), EVENT_PROCESS, true },
	{ "pauses", pause_columns, ARRAY_SIZE(pause_columns), EVENT_PAUSE, false },
	{ "collections", collection_columns, ARRAY_SIZE(collection_columns), EVENT_COLLECTION, false },
	{ "spans", span_columns, ARRAY_SIZE(span_columns), EVENT_SPAN, false },
	{ "totals", totals_columns, ARRAY_SIZE(totals_columns), EVENT_TOTALS, false },
	{ "frames", frame_columns, ARRAY_SIZE(frame_columns), EVENT_FRAME, false },
	{ "stacks", stack_columns, ARRAY_SIZE(stack_columns), EVENT_STACK, false },
	{ "samples", sample_columns, ARRAY_SIZE(sample_columns), EVENT_SAMPLE, false },
	{ "sources", source_columns, ARRAY_SIZE(source_columns), EVENT_SOURCE_TEXT, false },
	{ "notes", note_columns, ARRAY_SIZE(note_columns), EVENT_NOTE, false },
};
// clang-format on

const size_t schema_table_count = ARRAY_SIZE(schema_tables);

const struct schema_table *schema_table_for(enum event_type event)
{
	const struct schema_table *table = schema_tables;

	while (table->event != (event == EVENT_COLLECTION_SO_FAR ? EVENT_COLLECTION : event))
		table++;
	return table;
}

static char *finish_sql(sqlite3_str *sql)
{
	char *text = must(sqlite3_str_finish(sql));
	char *copy = must_strdup(text);

	sqlite3_free(text);
	return copy;
}

char *schema_create_sql(void)
{
	static const char *const declarations[] = {
		[COLUMN_QUANTITY] = "INTEGER",
		[COLUMN_REQUIRED] = "INTEGER NOT NULL",
		[COLUMN_ENUM] = "INTEGER NOT NULL",
		[COLUMN_TEXT] = "TEXT",
	};
	sqlite3_str *sql = sqlite3_str_new(NULL);

	sqlite3_str_appendf(sql,
			    "BEGIN; PRAGMA application_id = %d; PRAGMA user_version = %d;"
			    "CREATE TABLE recording (state INTEGER NOT NULL, checksum INTEGER);"
			    "INSERT INTO recording VALUES (0, 0);",
			    RECORDING_APPLICATION_ID, RECORDING_FORMAT);
	for (size_t t = 0; t < schema_table_count; t++) {
		const struct schema_table *table = &schema_tables[t];

		sqlite3_str_appendf(sql, "CREATE TABLE %s (", table->name);
		for (size_t c = 0; c < table->column_count; c++)
			sqlite3_str_appendf(sql, "%s\n  %s %s%s", c ? "," : "",
					    table->columns[c].name,
					    declarations[table->columns[c].type],
					    table->keyed && !c ? " PRIMARY KEY" : "");
		sqlite3_str_appendall(sql, "\n);");
	}
	sqlite3_str_appendall(sql, "COMMIT;");
	return finish_sql(sql);
}

char *schema_insert_sql(const struct schema_table *table)
{
	sqlite3_str *sql = sqlite3_str_new(NULL);

	sqlite3_str_appendf(sql, "%s INTO %s VALUES (?", table->keyed ? "REPLACE" : "INSERT",
			    table->name);
	for (size_t c = 1; c < table->column_count; c++)
		sqlite3_str_appendall(sql, ", ?");
	sqlite3_str_appendall(sql, ")");
	return finish_sql(sql);
}

char *schema_column_list(const struct schema_table *table)
{
	sqlite3_str *sql = sqlite3_str_new(NULL);

	for (size_t c = 0; c < table->column_count; c++)
		sqlite3_str_appendf(sql, "%s%s", c ? ", " : "", table->columns[c].name);
	return finish_sql(sql);
}

static uint64_t hash_text(uint64_t hash, const char *text)
{
	return text ? hash_bytes(hash, text, strlen(text)) : hash_word(hash, UINT64_MAX);
}

uint64_t schema_bind(const struct schema_table *table, const void *row, sqlite3_stmt *insert)
{
	uint64_t hash = HASH_SEED;

	for (size_t c = 0; c < table->column_count; c++) {
		const struct column *column = &table->columns[c];
		const void *field = (const char *)row + column->offset;
		int parameter = (int)c + 1;

		if (column->type == COLUMN_TEXT) {
			const char *text = *(const char *const *)field;

			sqlite3_bind_text(insert, parameter, text, -1, SQLITE_STATIC);
			hash = hash_text(hash, text);
			continue;
		}
		int64_t value = column->type == COLUMN_ENUM
					? *(const unsigned *)field
					: measure_checked(*(const int64_t *)field);
		if (measured(value))
			sqlite3_bind_int64(insert, parameter, value);
		else
			sqlite3_bind_null(insert, parameter);
		hash = hash_word(hash, (uint64_t)value);
	}
	return hash;
}

bool schema_load(const struct schema_table *table, sqlite3_value **values, union any_event *row,
		 uint64_t *hash)
{
	uint64_t sum = HASH_SEED;

	for (size_t c = 0; c < table->column_count; c++) {
		const struct column *column = &table->columns[c];
		void *field = (char *)row + column->offset;

		if (column->type == COLUMN_TEXT) {
			*(const char **)field = (const char *)sqlite3_value_text(values[c]);
			sum = hash_text(sum, *(const char **)field);
			continue;
		}
		int64_t value = sqlite3_value_int64(values[c]);
		if (!measured(measure_checked(value)))
			return false;
		if (!value && column->type == COLUMN_QUANTITY &&
		    sqlite3_value_type(values[c]) == SQLITE_NULL)
			value = UNMEASURED;
		if (column->type != COLUMN_ENUM)
			*(int64_t *)field = value;
		else if (value < column->limit)
			*(unsigned *)field = (unsigned)value;
		else
			return false;
		sum = hash_word(sum, (uint64_t)value);
	}
	*hash = sum;
	return true;
}
