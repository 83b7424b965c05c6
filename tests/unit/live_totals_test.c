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

static void send_pause(struct sink sink, int64_t id, int64_t thread, int64_t start_ns)
{
	struct pause pause = pause_new(id);

	pause.thread = thread;
	pause.start_ns = start_ns;
	pause.paused.wall_ns = 3;
	sink_send(sink, EVENT_PAUSE, &pause);
}

/* Two requests overlap. Both meet a pause on the first one's thread, and neither an earlier one. */
static void run_worker(struct sink sink, int64_t id)
{
	CLEANUP_FREE char *name = must_format("Release%d#show", (int)id);
	struct process process = process_new(id);

	process.capabilities = SEES_EVERYTHING | SEES_REQUESTS;
	process.account.allocated_objects = 40;
	sink_send(sink, EVENT_PROCESS, &process);
	send_pause(sink, id, 1, 0);
	send_pause(sink, id, 1, 20);
	sink_send(sink, EVENT_REQUEST, &(struct request){ id, 1, 10, 20, "Export#run" });
	sink_send(sink, EVENT_REQUEST, &(struct request){ id, 2, 15, 20, name });
	process.account.allocated_objects = 100;
	process.ending = ENDING_EXIT;
	sink_send(sink, EVENT_PROCESS, &process);
}

static void workers_that_come_and_go_add_to_a_bounded_set_of_counters(void **)
{
	CLEANUP(live_totals_deinit) struct live_totals totals = { 0 };

	for (int64_t id = 1; id <= PROCESSES; id++)
		run_worker(live_totals_sink(&totals), id);
	assert_int_equal(totals.allocated_objects, 100 * PROCESSES);
	assert_int_equal(totals.requests.paused_ns[GC_KIND_UNKNOWN], 3 * PROCESSES);
	assert_int_equal(totals.requests.names.values.count, LIVE_MOST_REQUEST_NAMES + 1);

	const struct live_request_name *export = totals.requests.names.values.items[0];
	assert_int_equal(export->suffered_ns, 3 * PROCESSES);
	assert_int_equal(export->triggered_ns, 3 * PROCESSES);

	const struct live_request_name *rest =
		totals.requests.names.values.items[LIVE_MOST_REQUEST_NAMES];
	assert_int_equal(rest->count, PROCESSES - (LIVE_MOST_REQUEST_NAMES - 1));
	assert_int_equal(rest->suffered_ns, 3 * rest->count);
	assert_int_equal(rest->triggered_ns, 0);
}

static void a_request_with_more_pauses_than_are_kept_loses_few(void **)
{
	CLEANUP(recent_pauses_deinit) struct recent_pauses recent = { 0 };
	CLEANUP(live_requests_deinit) struct live_requests requests = { 0 };
	struct pause pause = pause_new(1);

	pause.thread = pause.paused.wall_ns = 1;
	for (pause.start_ns = 0; pause.start_ns < 50000; pause.start_ns++)
		recent_pauses_add(&recent, &pause);
	live_requests_add(&requests, &recent, &(struct request){ 1, 1, 40000, 10000, "Job" });

	const struct live_request_name *job = requests.names.values.items[0];
	assert_in_range(job->suffered_ns, 9900, 10000);
	assert_in_range(recent.all.capacity, 1, 8192);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_process_that_has_ended_is_counted_and_forgotten),
		cmocka_unit_test(notes_on_processes_leave_room_for_one_on_the_recording),
		cmocka_unit_test(workers_that_come_and_go_add_to_a_bounded_set_of_counters),
		cmocka_unit_test(a_request_with_more_pauses_than_are_kept_loses_few),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
