#include "analysis/live/live_totals.h"

#include "analysis/live/live_stats.h"
#include "test.h"

#define PROCESSES 1500

static void run_short_process(struct sink sink, int64_t id, int64_t capabilities)
{
	struct process process = process_new(id);
	struct collection collection = collection_new(id, 1);

	process.capabilities = capabilities;
	sink_send(sink, EVENT_PROCESS, &process);
	sink_send(sink, EVENT_COLLECTION, &collection);
	sink_note(sink, id, "a_note", "A note on process %d.", (int)id);
	process.ending = ENDING_EXIT;
	sink_send(sink, EVENT_PROCESS, &process);
}

static void a_process_that_has_ended_is_counted_and_forgotten(void **)
{
	CLEANUP(live_totals_deinit) struct live_totals totals = { 0 };
	CLEANUP(live_stats_deinit) struct live_stats stats = { 0 };

	for (int64_t id = 1; id <= PROCESSES; id++) {
		run_short_process(live_totals_sink(&totals), id, id % 3 ? 0 : HIDES_WAITS);
		run_short_process(live_stats_sink(&stats), id, 0);
	}
	assert_int_equal(totals.process_count, PROCESSES);
	assert_int_equal(totals.hiding_processes, PROCESSES / 3);
	assert_int_equal(totals.running.count, 0);
	assert_int_equal(stats.running.count, 0);
}

static void notes_on_processes_leave_room_for_one_on_the_recording(void **)
{
	CLEANUP(live_totals_deinit) struct live_totals totals = { 0 };

	for (int64_t id = 1; id <= PROCESSES; id++)
		run_short_process(live_totals_sink(&totals), id, 0);
	sink_warn(live_totals_sink(&totals), 0, "a_warning", "A warning.");
	assert_in_range(totals.notes.count, 2, 20);
	assert_string_equal(totals.notes.items[totals.notes.count - 1], "A warning.");
	assert_int_equal(totals.notes.count + totals.notes_left_out, PROCESSES + 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_process_that_has_ended_is_counted_and_forgotten),
		cmocka_unit_test(notes_on_processes_leave_room_for_one_on_the_recording),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
