/* The schema and the batches of a recording, through its writer and reader. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "recording/batch.h"
#include "recording/read/reader.h"
#include "recording/write/writer.h"
#include "test.h"

#define BATCHES 5
#define PAUSES_IN_BATCH 10

struct fixture {
	char *folder, *path;
	struct recording_writer *writer;
	struct sink sink;
	struct strings seen; /* Each event that was read, as text. */
	size_t counts[EVENT_REQUEST + 1];
	int64_t capabilities;
	struct sample last_sample;
};

static int set_up(void **state)
{
	struct fixture *f = *state = must_calloc(1, sizeof(*f));

	f->folder = must(mkdtemp(must_format("%s/recording.XXXXXX", file_scratch_directory())));
	f->path = must_format("%s/test.pause", f->folder);
	assert_null(recording_writer_create(f->path, INT64_C(1) << 30, &f->writer));
	assert_null(recording_writer_start(f->writer));
	f->sink = recording_writer_sink(f->writer);
	return 0;
}

static int tear_down(void **state)
{
	struct fixture *f = *state;

	recording_writer_destroy(f->writer);
	unlink(f->path);
	rmdir(f->folder);
	strings_clear(&f->seen);
	free(f->path);
	free(f->folder);
	free(f);
	return 0;
}

static void describe_column(FILE *out, const struct column *column, const char *row)
{
	const void *field = row + column->offset;

	if (column->type == COLUMN_TEXT)
		fprintf(out, " %s=%s", column->name, *(const char *const *)field ?: "NULL");
	else if (column->type == COLUMN_ENUM)
		fprintf(out, " %s=%u", column->name, *(const unsigned *)field);
	else
		fprintf(out, " %s=%lld", column->name, (long long)*(const int64_t *)field);
}

static char *describe(struct event event)
{
	const struct schema_table *table = &schema_tables[schema_table_for(event.type)];
	char *text;
	size_t size;
	FILE *out = must(open_memstream(&text, &size));

	fputs(table->name, out);
	for (size_t c = 0; c < table->column_count; c++)
		describe_column(out, &table->columns[c], event.any);
	for (size_t c = 0; event.type == EVENT_PROCESS && c < account_column_count; c++)
		describe_column(out, &account_columns[c], event.any);
	fclose(out);
	return text;
}

static void see(void *self, struct event event)
{
	struct fixture *f = self;

	strings_take(&f->seen, describe(event));
	f->counts[event.type]++;
	if (event.type == EVENT_PROCESS)
		f->capabilities = event.process->capabilities;
	if (event.type == EVENT_SAMPLE)
		f->last_sample = *event.sample;
}

static void read_back(struct fixture *f, struct time_filter filter)
{
	strings_clear(&f->seen);
	memset(f->counts, 0, sizeof(f->counts));
	assert_null(recording_read(f->path, filter, (struct sink){ see, f }));
}

static bool saw(const struct fixture *f, const char *part)
{
	for (size_t i = 0; i < f->seen.count; i++)
		if (strstr(f->seen.items[i], part))
			return true;
	return false;
}

static void edit(const struct fixture *f, const char *sql)
{
	sqlite3 *db;

	assert_null(database_open(f->path, SQLITE_OPEN_READWRITE, &db));
	assert_null(database_run(db, sql));
	sqlite3_close(db);
}

static void fill_column(const struct column *column, char *row, uint64_t *seed)
{
	static const char *const texts[] = { "plain", "it's \"quoted\"; --", "žluť\n", "" };
	void *field = row + column->offset;

	if (column->type == COLUMN_TEXT)
		*(const char **)field = texts[random_below(seed, ARRAY_SIZE(texts))];
	else if (column->type == COLUMN_ENUM)
		*(unsigned *)field = (unsigned)random_below(seed, column->limit);
	else if (column->type == COLUMN_QUANTITY && !random_below(seed, 4))
		*(int64_t *)field = UNMEASURED;
	else
		*(int64_t *)field = random_below(seed, MEASURE_MAX >> random_below(seed, 62));
}

/* Random, but for the ids, which name the rows of this round. */
static struct event random_event(enum table_id id, int64_t round, union any_event *row,
				 uint64_t *seed)
{
	const struct schema_table *table = &schema_tables[id];

	assert_true(table->column_count <= MOST_COLUMNS);
	for (size_t c = 0; c < table->column_count; c++)
		fill_column(&table->columns[c], (char *)row, seed);
	for (size_t c = 0; id == TABLE_PROGRAMS && c < account_column_count; c++)
		fill_column(&account_columns[c], (char *)row, seed);
	*(int64_t *)((char *)row + table->columns[0].offset) = id == TABLE_SOURCES ? 0 : round;
	if (id == TABLE_FRAMES)
		row->frame.id = 1;
	if (id == TABLE_STACKS)
		row->stack = (struct stack){ round, 1, 0, 1, row->stack.line };
	if (id == TABLE_SAMPLES)
		row->sample.stack = 1;
	return (struct event){ table->event, { row } };
}

static void every_column_of_every_table_reads_as_it_was_written(void **state)
{
	struct fixture *f = *state;
	CLEANUP(strings_clear) struct strings written = { 0 };
	uint64_t seed = 1;

	for (int64_t round = 1; round <= 40; round++) {
		for (enum table_id t = 0; t < TABLE_COUNT; t++) {
			union any_event row = { 0 };
			struct event event = random_event(t, round, &row, &seed);

			f->sink.accept(f->sink.self, event);
			strings_take(&written, describe(event));
		}
		if (!random_below(&seed, 3))
			assert_null(recording_writer_commit(f->writer));
	}
	assert_null(recording_writer_finish(f->writer));
	read_back(f, ALL_TIMES);
	assert_int_equal(f->seen.count, written.count);
	for (size_t i = 0; i < written.count; i++)
		assert_true(strings_find(&f->seen, written.items[i]) < f->seen.count);
}

/* A batch for each second. Each has a new frame and stack, and a sample of the one before. */
static void write_seconds(struct fixture *f)
{
	struct process process = process_new(1);

	process.start_ns = 0;
	process.end_ns = BATCHES * NS_PER_S;
	sink_send(f->sink, EVENT_PROCESS, &process);
	for (int64_t second = 0; second < BATCHES; second++) {
		struct pause pause = pause_new(1);

		pause.paused.wall_ns = NS_PER_MS;
		for (int64_t i = 0; i < PAUSES_IN_BATCH; i++) {
			pause.start_ns = second * NS_PER_S + i * 10 * NS_PER_MS;
			sink_send(f->sink, EVENT_PAUSE, &pause);
		}
		sink_send(f->sink, EVENT_FRAME,
			  &(struct frame){ 1, second + 1, FRAME_SOURCE, "work", "a.rb" });
		sink_send(f->sink, EVENT_STACK, &(struct stack){ 1, second + 1, 0, second + 1, 7 });
		sink_send(f->sink, EVENT_SAMPLE,
			  &(struct sample){ .process = 1,
					    .start_ns = pause.start_ns,
					    .stack = second,
					    .count = 1,
					    .age_ns = UNMEASURED,
					    .skipped = UNMEASURED });
		assert_null(recording_writer_commit(f->writer));
	}
	assert_null(recording_writer_finish(f->writer));
}

static void batches_come_in_the_order_of_the_live_stream(void **state)
{
	struct fixture *f = *state;

	write_seconds(f);
	read_back(f, ALL_TIMES);
	assert_int_equal(f->seen.count, 1 + BATCHES * (PAUSES_IN_BATCH + 3));
	for (size_t batch = 1; batch <= BATCHES; batch++)
		assert_non_null(strstr(f->seen.items[batch * (PAUSES_IN_BATCH + 3)], "samples"));
}

static bool wants_the_fourth_second(void *, struct time_range time)
{
	return time.end_ns >= 3 * NS_PER_S && time.start_ns < 4 * NS_PER_S;
}

static void a_stretch_of_time_is_read_without_the_rest_but_with_all_stacks(void **state)
{
	struct fixture *f = *state;

	write_seconds(f);
	read_back(f, (struct time_filter){ wants_the_fourth_second, NULL });
	assert_int_equal(f->counts[EVENT_PAUSE], PAUSES_IN_BATCH);
	assert_int_equal(f->counts[EVENT_SAMPLE], 1);
	assert_int_equal(f->last_sample.stack, 3);
	assert_int_equal(f->counts[EVENT_STACK], BATCHES);
}

static void a_damaged_batch_loses_only_itself(void **state)
{
	static const char *const damage[] = {
		"UPDATE pauses SET wall_ns = 2 WHERE rowid = 15",
		"DELETE FROM pauses WHERE rowid = 30",
		"UPDATE batches SET end_ns = 1 WHERE id = 1",
		"DELETE FROM batches WHERE id = 5",
	};
	struct fixture *f = *state;

	write_seconds(f);
	for (size_t d = 0; d < ARRAY_SIZE(damage); d++) {
		edit(f, damage[d]);
		read_back(f, ALL_TIMES);
		assert_int_equal(f->counts[EVENT_PAUSE], (BATCHES - d - 1) * PAUSES_IN_BATCH);
		assert_true(saw(f, "code=damaged_batch severity=1"));
		assert_true(f->capabilities & HIDES_COLLECTIONS);
	}
	assert_true(saw(f, "start_ns=3000000000"));
}

static void a_sample_of_a_lost_stack_is_a_failed_walk(void **state)
{
	struct fixture *f = *state;

	write_seconds(f);
	edit(f, "UPDATE stacks SET line = 8 WHERE id = 4");
	read_back(f, ALL_TIMES);
	assert_false(saw(f, "line=8"));
	assert_int_equal(f->counts[EVENT_SAMPLE], BATCHES - 1);
	assert_int_equal(f->last_sample.type, SAMPLE_FAILED);
	assert_int_equal(f->last_sample.stack, 0);
}

static void tables_that_are_newer_or_older_than_the_reader_are_no_damage(void **state)
{
	struct fixture *f = *state;

	write_seconds(f);
	edit(f, "CREATE TABLE later (a); INSERT INTO later VALUES (1); DROP TABLE counters;"
		"ALTER TABLE pauses ADD COLUMN later INTEGER");
	read_back(f, ALL_TIMES);
	assert_int_equal(f->counts[EVENT_PAUSE], BATCHES * PAUSES_IN_BATCH);
	assert_int_equal(f->counts[EVENT_NOTE], 0);

	edit(f, "ALTER TABLE weighted_samples DROP COLUMN skipped;"
		"ALTER TABLE weighted_samples DROP COLUMN age_ns;"
		"ALTER TABLE weighted_samples DROP COLUMN label");
	read_back(f, ALL_TIMES);
	assert_true(saw(f, " label=NULL"));
	assert_true(saw(f, " age_ns=-1"));
	assert_int_equal(f->counts[EVENT_NOTE], 0);
}

static void an_open_collection_is_in_every_commit_and_only_once(void **state)
{
	struct fixture *f = *state;
	struct process process = process_new(1);
	struct collection collection = collection_new(1, 1);

	sink_send(f->sink, EVENT_PROCESS, &process);
	for (collection.pause_count = 1; collection.pause_count <= 3; collection.pause_count++) {
		CLEANUP_FREE char *count =
			must_format("pause_count=%d ", (int)collection.pause_count);

		sink_send(f->sink,
			  collection.pause_count < 3 ? EVENT_COLLECTION_SO_FAR : EVENT_COLLECTION,
			  &collection);
		assert_null(recording_writer_commit(f->writer));
		read_back(f, ALL_TIMES);
		assert_int_equal(f->counts[EVENT_COLLECTION], 1);
		assert_true(saw(f, count));
		assert_false(saw(f, "damaged"));
	}
}

static void dropping_a_process_keeps_the_checksum_of_the_others(void **state)
{
	struct fixture *f = *state;
	struct process process = process_new(0);

	for (process.id = 1; process.id <= 3; process.id++)
		sink_send(f->sink, EVENT_PROCESS, &process);

	struct segment first = recording_writer_end_segment(f->writer);
	recording_writer_drop_process(f->writer, 2);
	recording_writer_drop_segment(f->writer, &first, f->sink);
	process.pid = 77;
	for (process.id = 3; process.id <= 4; process.id++)
		sink_send(f->sink, EVENT_PROCESS, &process);
	assert_null(recording_writer_finish(f->writer));
	read_back(f, ALL_TIMES);
	assert_int_equal(f->counts[EVENT_PROCESS], 3);
	assert_true(saw(f, "programs id=2 pid=77"));
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
	const struct CMUnitTest tests[] = {
		TEST(every_column_of_every_table_reads_as_it_was_written),
		TEST(batches_come_in_the_order_of_the_live_stream),
		TEST(a_stretch_of_time_is_read_without_the_rest_but_with_all_stacks),
		TEST(a_damaged_batch_loses_only_itself),
		TEST(a_sample_of_a_lost_stack_is_a_failed_walk),
		TEST(tables_that_are_newer_or_older_than_the_reader_are_no_damage),
		TEST(an_open_collection_is_in_every_commit_and_only_once),
		TEST(dropping_a_process_keeps_the_checksum_of_the_others),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
