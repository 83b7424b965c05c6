#include "analysis/selection.h"

#include <stdlib.h>
#include <string.h>

#include "test.h"

/* A selector, and what it let through. */
struct fixture {
	struct selection selection;
	struct selector *selector;
	int counts[EVENT_NOTE + 1];
	struct process process;
	struct pause pause;
	struct collection collection;
};

static void keep(void *self, struct event event)
{
	struct fixture *f = self;

	f->counts[event.type]++;
	if (event.type == EVENT_PROCESS)
		f->process = *event.process;
	if (event.type == EVENT_PAUSE)
		f->pause = *event.pause;
	if (event.type == EVENT_COLLECTION)
		f->collection = *event.collection;
}

static int set_up(void **state)
{
	struct fixture *f = *state = must_calloc(1, sizeof(*f));

	f->selector = selector_create(&f->selection, (struct sink){ keep, f });
	return 0;
}

static int tear_down(void **state)
{
	struct fixture *f = *state;

	selector_destroy(f->selector);
	free(f->selection.pids.items);
	free(f);
	return 0;
}

static void select_between(struct fixture *f, int64_t since_ns, int64_t until_ns)
{
	f->selection.since = (struct moment){ .kind = MOMENT_OFFSET, .ns = since_ns };
	f->selection.until = (struct moment){ .kind = MOMENT_OFFSET, .ns = until_ns };
}

/* Its pid is 100 more than its id. */
static void send_process(struct fixture *f, int64_t id, int64_t start_ns, int64_t end_ns)
{
	struct process process = process_new(id);

	process.pid = 100 + id;
	process.start_ns = start_ns;
	process.end_ns = end_ns;
	process.account.collections = 7;
	sink_send(selector_sink(f->selector), EVENT_PROCESS, &process);
}

static bool passes_pause(struct fixture *f, int64_t process, int64_t start_ns, int64_t wall_ns)
{
	struct pause pause = pause_new(process);
	int before = f->counts[EVENT_PAUSE];

	pause.start_ns = start_ns;
	pause.paused.wall_ns = wall_ns;
	sink_send(selector_sink(f->selector), EVENT_PAUSE, &pause);
	return f->counts[EVENT_PAUSE] > before;
}

static void assert_fails_with(const struct fixture *f, const char *words)
{
	struct error *err = selector_finish(f->selector);

	assert_non_null(err);
	assert_non_null(strstr(err->message, words));
	error_free(err);
}

static void a_pause_is_kept_whole_if_it_overlaps(void **state)
{
	struct fixture *f = *state;

	select_between(f, 100, 200);
	send_process(f, 1, 0, 1000);
	assert_false(passes_pause(f, 1, 90, 10));
	assert_true(passes_pause(f, 1, 90, 11));
	assert_int_equal(f->pause.start_ns, 90);
	assert_int_equal(f->pause.paused.wall_ns, 11);
	assert_true(passes_pause(f, 1, 100, 0));
	assert_true(passes_pause(f, 1, 199, 50));
	assert_false(passes_pause(f, 1, 200, 50));
	assert_null(selector_finish(f->selector));
}

static void a_collection_that_began_earlier_is_under_way(void **state)
{
	struct fixture *f = *state;
	struct collection collection = collection_new(1, 1);

	select_between(f, 100, 200);
	send_process(f, 1, 0, 1000);
	collection.start_ns = 99;
	collection.end_ns = 150;
	sink_send(selector_sink(f->selector), EVENT_COLLECTION, &collection);
	assert_int_equal(f->collection.extent, EXTENT_UNDER_WAY);
	collection.start_ns = 100;
	sink_send(selector_sink(f->selector), EVENT_COLLECTION, &collection);
	assert_int_equal(f->collection.extent, EXTENT_WHOLE);
}

static void only_a_process_that_is_cut_loses_the_runtimes_own_totals(void **state)
{
	struct fixture *f = *state;
	struct totals of_cut = totals_new(1, GC_KIND_MINOR),
		      of_whole = totals_new(2, GC_KIND_MINOR);

	select_between(f, 100, 200);
	send_process(f, 1, 0, 1000);
	sink_send(selector_sink(f->selector), EVENT_TOTALS, &of_cut);
	assert_int_equal(f->process.start_ns, 100);
	assert_int_equal(f->process.end_ns, 200);
	assert_false(measured(f->process.account.collections));
	assert_int_equal(f->counts[EVENT_TOTALS], 0);

	send_process(f, 2, 120, 180);
	sink_send(selector_sink(f->selector), EVENT_TOTALS, &of_whole);
	assert_int_equal(f->process.account.collections, 7);
	assert_int_equal(f->counts[EVENT_TOTALS], 1);
}

static void a_pid_keeps_its_events_and_notes_on_the_recording(void **state)
{
	struct fixture *f = *state;

	*ARRAY_PUSH(f->selection.pids) = 102;
	send_process(f, 1, 0, 1000);
	send_process(f, 2, 0, 1000);
	assert_int_equal(f->counts[EVENT_PROCESS], 1);
	assert_false(passes_pause(f, 1, 5, 5));
	assert_true(passes_pause(f, 2, 5, 5));
	sink_note(selector_sink(f->selector), 1, "code", "On the other process.");
	sink_note(selector_sink(f->selector), 0, "code", "On the recording.");
	assert_int_equal(f->counts[EVENT_NOTE], 1);
}

static void the_time_filter_wants_only_what_can_overlap(void **state)
{
	struct fixture *f = *state;

	assert_null(selector_time_filter(f->selector).wants);
	select_between(f, 100, 200);
	send_process(f, 1, 0, 1000);

	struct time_filter filter = selector_time_filter(f->selector);
	assert_false(filter.wants(filter.self, (struct time_range){ 0, 99 }));
	assert_true(filter.wants(filter.self, (struct time_range){ 0, 100 }));
	assert_true(filter.wants(filter.self, (struct time_range){ 0, 1000 }));
	assert_false(filter.wants(filter.self, (struct time_range){ 201, 1000 }));
}

static void a_wrong_pid_is_told_the_right_ones(void **state)
{
	struct fixture *f = *state;

	*ARRAY_PUSH(f->selection.pids) = 5;
	send_process(f, 1, 0, 1000);
	send_process(f, 3, 0, 1000);
	assert_fails_with(f, "the input has 101, 103");
}

static void a_time_after_the_end_is_an_error(void **state)
{
	select_between(*state, 2000, 3000);
	send_process(*state, 1, 0, 1000);
	assert_fails_with(*state, "nothing ran");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(a_pause_is_kept_whole_if_it_overlaps),
		TEST(a_collection_that_began_earlier_is_under_way),
		TEST(only_a_process_that_is_cut_loses_the_runtimes_own_totals),
		TEST(a_pid_keeps_its_events_and_notes_on_the_recording),
		TEST(the_time_filter_wants_only_what_can_overlap),
		TEST(a_wrong_pid_is_told_the_right_ones),
		TEST(a_time_after_the_end_is_an_error),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
