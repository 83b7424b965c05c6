#include "recording/read/batch_reader.h"

#include <obstack.h>
#include <stdlib.h>
#include <string.h>

#include "recording/batch.h"

#define obstack_chunk_alloc malloc
#define obstack_chunk_free free

/* A file cannot make us invent more placeholders than this. */
#define MOST_ROWS_LOST (1 << 20)

struct batch_reader {
	const struct batch_tables *stored;
	struct references *references;
	struct batch_losses *losses;
	int64_t last_rows[TABLE_COUNT], rows_lost;

	ARRAY(size_t) text_offsets; /* In a row of the table in hand. */
	size_t row_size;

	/* The batch in hand. */
	struct obstack copies;
	ARRAY(struct event) events;
	size_t text_bytes;
	int64_t newer_rows;
};

/* glibc's obstack macros align an address by adding it to a null pointer, which UBSan reports. */
__attribute__((no_sanitize("pointer-overflow"))) static void *
keep_copy(struct batch_reader *reader, const void *bytes, size_t size)
{
	return obstack_copy(&reader->copies, bytes, (int)size);
}

static bool is_about_a_time(enum table_id table)
{
	static const union any_event blank;
	struct time_range unused;

	return event_time_range((struct event){ schema_tables[table].event, { &blank } }, &unused);
}

static bool keep_row(void *context, struct event event, enum row_state state)
{
	struct batch_reader *reader = context;

	if (state == ROW_NEWER) {
		reader->newer_rows++;
		return true;
	}

	char *row = keep_copy(reader, event.any, reader->row_size);
	ARRAY_FOR_EACH(offset, reader->text_offsets) {
		const char **text = (const char **)(row + *offset);
		size_t size = *text ? strlen(*text) + 1 : 0;

		reader->text_bytes += size;
		if (size)
			*text = keep_copy(reader, *text, size);
	}
	*ARRAY_PUSH(reader->events) = (struct event){ event.type, { row } };
	return reader->text_bytes <= BATCH_MOST_TEXT_BYTES;
}

static void turn_to_table(struct batch_reader *reader, const struct schema_table *table)
{
	reader->row_size = table->row_size;
	reader->text_offsets.count = 0;
	for (size_t c = 0; c < table->column_count; c++)
		if (table->columns[c].type == COLUMN_TEXT)
			*ARRAY_PUSH(reader->text_offsets) = table->columns[c].offset;
}

/* On damage, the rows that it kept are dropped again. */
static bool read_part(struct batch_reader *reader, enum table_id table, struct batch_part part)
{
	size_t events_before = reader->events.count;
	uint64_t checksum = 0;

	/* Rows that two batches claim would be counted twice. */
	if (part.first_row <= reader->last_rows[table])
		return false;
	reader->newer_rows = 0;
	turn_to_table(reader, &schema_tables[table]);

	CLEANUP(error_freep)
	struct error *err =
		table_reader_read(reader->stored->tables[table], part, keep_row, reader, &checksum);
	if (!err && (uint32_t)checksum == part.checksum) {
		reader->losses->newer_rows += reader->newer_rows;
		return true;
	}
	reader->events.count = events_before;
	return false;
}

static void allow_for_lost_rows(struct batch_reader *reader, int64_t count)
{
	count = measure_min(count, MOST_ROWS_LOST - reader->rows_lost);
	reader->rows_lost += count;
	reader->references->rows_lost += count;
}

static void count_damage(struct batch_losses *losses, struct time_range time)
{
	losses->damaged_batches++;
	if (!measured(time.start_ns))
		return;
	if (!measured(losses->time.start_ns) || time.start_ns < losses->time.start_ns)
		losses->time.start_ns = time.start_ns;
	losses->time.end_ns = measure_max(losses->time.end_ns, time.end_ns);
}

/* Of a damaged batch, only intact frames, stacks and the like are kept: later batches need them. */
static bool read_batch(struct batch_reader *reader, const struct batch *batch, bool time_is_wanted)
{
	bool intact = true, consistent = true;
	struct time_range unused;

	for (enum table_id t = FIRST_BATCHED_TABLE; t < TABLE_COUNT; t++) {
		struct batch_part part = batch->parts[t];

		if (part.first_row && (time_is_wanted || !is_about_a_time(t)) &&
		    !read_part(reader, t, part)) {
			intact = false;
			allow_for_lost_rows(reader, part.last_row - part.first_row + 1);
		}
		reader->last_rows[t] = measure_max(reader->last_rows[t], part.last_row);
	}
	if (!intact)
		count_damage(reader->losses,
			     time_is_wanted ? batch->time : batch_new(batch->id).time);
	ARRAY_FOR_EACH(event, reader->events)
		if (consistent && (intact || !event_time_range(*event, &unused)))
			consistent = references_pass(reader->references, *event);
	return consistent;
}

static struct error *replay(struct batch_reader *reader, struct time_filter filter)
{
	CLEANUP(sqlite3_finalizep) sqlite3_stmt *select = NULL;
	struct error *err = database_prepare(reader->stored->db, BATCH_SELECT, &select);

	if (err)
		return error_wrap(err, "its table batches is damaged");
	for (int64_t id = reader->stored->first_batch; id <= reader->stored->last_batch; id++) {
		struct batch batch;

		if (!batch_load(id, select, &batch)) {
			count_damage(reader->losses, (struct time_range){ 0, MEASURE_MAX });
			allow_for_lost_rows(reader, BATCH_USUAL_ROWS);
			continue;
		}
		void *start = keep_copy(reader, "", 1);
		bool consistent = read_batch(
			reader, &batch, !filter.wants || filter.wants(filter.self, batch.time));

		obstack_free(&reader->copies, start);
		reader->events.count = reader->text_bytes = 0;
		if (!consistent)
			return error_new(
				"it is damaged: a row refers to something that is not there");
	}
	return NULL;
}

static void look_for_rows_outside(const struct batch_reader *reader)
{
	for (enum table_id t = FIRST_BATCHED_TABLE; t < TABLE_COUNT; t++) {
		int64_t last_row;

		/* The rows of dropped batches are deleted a little at a time. */
		if (reader->references->is_rolling && !reader->last_rows[t])
			continue;
		error_free(table_reader_last_row(reader->stored->tables[t], &last_row));
		reader->losses->rows_outside_batches |= last_row > reader->last_rows[t];
	}
}

struct error *batches_read(const struct batch_tables *stored, struct time_filter filter,
			   struct references *references, struct batch_losses *losses)
{
	struct batch_reader reader = { .stored = stored,
				       .references = references,
				       .losses = losses };

	*losses = (struct batch_losses){ .time = { UNMEASURED, UNMEASURED } };
	obstack_begin(&reader.copies, 64 << 10);

	struct error *err = replay(&reader, filter);
	if (!err && !losses->damaged_batches)
		look_for_rows_outside(&reader);
	obstack_free(&reader.copies, NULL);
	free(reader.events.items);
	free(reader.text_offsets.items);
	return err;
}
