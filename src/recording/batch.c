#include "recording/batch.h"

#include <jansson.h>
#include <string.h>

#include "wire/hash.h"

struct batch batch_new(int64_t id)
{
	return (struct batch){ .id = id, .time = { UNMEASURED, UNMEASURED } };
}

void batch_add(struct batch *batch, struct event event, int64_t row, struct row_digest digest)
{
	struct batch_part *part = &batch->parts[schema_table_for(event.type)];
	struct time_range time;

	part->first_row = part->first_row ?: row;
	part->last_row = row;
	part->checksum += (uint32_t)digest.hash;
	part->filled_columns |= digest.filled_columns;
	if (!event_time_range(event, &time))
		return;
	if (!measured(batch->time.start_ns) || time.start_ns < batch->time.start_ns)
		batch->time.start_ns = time.start_ns;
	batch->time.end_ns = measure_max(batch->time.end_ns, time.end_ns);
}

static uint32_t own_checksum(const struct batch *batch, const char *parts)
{
	uint64_t hash = hash_word(HASH_SEED, (uint64_t)batch->id);

	hash = hash_word(hash_word(hash, (uint64_t)batch->time.start_ns),
			 (uint64_t)batch->time.end_ns);
	return (uint32_t)hash_bytes(hash, parts, strlen(parts));
}

static void bind_quantity(sqlite3_stmt *statement, int parameter, int64_t value)
{
	if (measured(value))
		sqlite3_bind_int64(statement, parameter, value);
	else
		sqlite3_bind_null(statement, parameter);
}

bool batch_store(const struct batch *batch, sqlite3_stmt *insert)
{
	json_auto_t *parts = must(json_object());

	for (size_t t = 0; t < TABLE_COUNT; t++)
		if (batch->parts[t].first_row)
			json_object_set_new(parts, schema_tables[t].name,
					    json_pack("[IIII]",
						      (json_int_t)batch->parts[t].first_row,
						      (json_int_t)batch->parts[t].last_row,
						      (json_int_t)batch->parts[t].checksum,
						      (json_int_t)batch->parts[t].filled_columns));

	CLEANUP_FREE char *text = must(json_dumps(parts, JSON_COMPACT));
	sqlite3_bind_int64(insert, 1, batch->id);
	bind_quantity(insert, 2, batch->time.start_ns);
	bind_quantity(insert, 3, batch->time.end_ns);
	sqlite3_bind_text(insert, 4, text, -1, SQLITE_TRANSIENT);
	sqlite3_bind_int64(insert, 5, own_checksum(batch, text));
	return database_step(insert);
}

static int64_t column_quantity(sqlite3_stmt *statement, int column)
{
	return sqlite3_column_type(statement, column) == SQLITE_NULL
		       ? UNMEASURED
		       : sqlite3_column_int64(statement, column);
}

static bool parse_parts(const char *text, struct batch *batch)
{
	json_auto_t *parts = json_loads(text, 0, NULL);

	for (size_t t = FIRST_BATCHED_TABLE; t < TABLE_COUNT; t++) {
		json_t *part = json_object_get(parts, schema_tables[t].name);
		json_int_t first, last, checksum, filled;

		if (!part)
			continue;
		if (json_unpack(part, "[IIII]", &first, &last, &checksum, &filled) != 0 ||
		    first < 1 || last < first || last > MEASURE_MAX ||
		    last - first >= BATCH_MOST_ROWS)
			return false;
		batch->parts[t] =
			(struct batch_part){ first, last, (uint32_t)checksum, (uint64_t)filled };
	}
	return json_is_object(parts);
}

bool batch_load(int64_t id, sqlite3_stmt *select, struct batch *batch)
{
	*batch = batch_new(id);
	sqlite3_bind_int64(select, 1, id);

	bool intact = sqlite3_step(select) == SQLITE_ROW;
	if (intact) {
		const char *parts = (const char *)sqlite3_column_text(select, 2) ?: "";

		batch->time.start_ns = column_quantity(select, 0);
		batch->time.end_ns = column_quantity(select, 1);
		intact = sqlite3_column_int64(select, 3) == own_checksum(batch, parts) &&
			 parse_parts(parts, batch);
	}
	sqlite3_reset(select);
	if (!intact)
		*batch = batch_new(id);
	return intact;
}

uint64_t batch_range_hash(int64_t first, int64_t last)
{
	return hash_word(hash_word(HASH_SEED, (uint64_t)first), (uint64_t)last);
}
