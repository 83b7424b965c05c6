/* The recorder's loop, with events sent by hand in place of an agent's. */
#include "recorder/recorder.h"

#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "test.h"

#define TIMEOUT_NS (20 * NS_PER_S)

struct fixture {
	char *folder;
	struct recorder_options options;
	struct observer observer;
	struct recorder recorder;
	struct strings messages;
	int summaries;
	int64_t process, pause_count;
	uint64_t seed;
};

static void keep_message(void *self, const char *text)
{
	strings_add(&((struct fixture *)self)->messages, text);
}

static void count_summary(void *self, const struct summary *)
{
	((struct fixture *)self)->summaries++;
}

static int set_up(void **state)
{
	struct fixture *f = *state = must_calloc(1, sizeof(*f));

	f->folder = must_format("%s/recorder_test.XXXXXX", file_scratch_directory());
	f->options = (struct recorder_options){ .output = "a.pause", .max_bytes = 1 << 30 };
	f->observer =
		(struct observer){ .message = keep_message, .summary = count_summary, .self = f };
	return mkdtemp(f->folder) ? chdir(f->folder) : -1;
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *)
{
	return remove(path);
}

static int tear_down(void **state)
{
	CLEANUP_FREE struct fixture *f = *state;
	CLEANUP_FREE char *folder = f->folder;

	recorder_deinit(&f->recorder);
	strings_clear(&f->messages);
	return chdir("/") || nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static void start(struct fixture *f)
{
	assert_null(recorder_init(&f->recorder, &f->options, &f->observer));
	recorder_start(&f->recorder);

	struct process process = timeline_describe(&f->recorder.timeline, getpid(), "ruby", "test");
	timeline_announce(&f->recorder.timeline, &process);
	f->process = process.id;
	process_deinit(&process);
}

static void send_pauses(struct fixture *f, int count)
{
	for (int i = 0; i < count; i++) {
		struct pause pause = { .process = f->process,
				       .start_ns = ++f->pause_count * NS_PER_S,
				       .paused.wall_ns = random_below(&f->seed, NS_PER_S) };

		sink_send(f->recorder.timeline.sink, EVENT_PAUSE, &pause);
	}
}

static void step_until(struct fixture *f, const bool *done, int pauses_a_step)
{
	for (int64_t limit_ns = monotonic_ns() + TIMEOUT_NS; !*done;) {
		assert_true(monotonic_ns() < limit_ns);
		send_pauses(f, pauses_a_step);
		recorder_step(&f->recorder, -1);
	}
}

static void assert_only_message(const struct fixture *f, const char *part)
{
	assert_int_equal(f->messages.count, 1);
	assert_non_null(strstr(f->messages.items[0], part));
}

static void it_stops_after_its_duration_and_sums_up_once(void **state)
{
	struct fixture *f = *state;
	int64_t before_ns = monotonic_ns();

	f->options.duration_ns = NS_PER_S / 10;
	start(f);
	step_until(f, &f->recorder.stopped, 1);
	assert_true(monotonic_ns() - before_ns >= f->options.duration_ns);
	recorder_finish(&f->recorder);
	recorder_finish(&f->recorder);
	assert_int_equal(f->summaries, 1);
	assert_int_equal(f->messages.count, 0);
	assert_false(f->recorder.failed);
}

static void the_size_limit_stops_it_and_is_no_failure(void **state)
{
	struct fixture *f = *state;
	struct stat status;

	f->options.max_bytes = 8 * RECORDING_SMALLEST_LIMIT;
	start(f);
	step_until(f, &f->recorder.stopped, 5000);
	recorder_finish(&f->recorder);
	assert_only_message(f, "has reached --max-size");
	assert_false(f->recorder.failed);
	assert_int_equal(stat(f->options.output, &status), 0);
	assert_true(status.st_size <= f->options.max_bytes);
}

static void metrics_go_on_past_the_size_limit(void **state)
{
	struct fixture *f = *state;

	f->options.max_bytes = 8 * RECORDING_SMALLEST_LIMIT;
	f->options.metrics = "gc.prom";
	start(f);
	step_until(f, &f->recorder.recording.has_stopped, 5000);
	assert_only_message(f, "the metrics are still updated");
	assert_false(f->recorder.stopped);
}

static void failing_metrics_are_told_once_and_spare_the_recording(void **state)
{
	struct fixture *f = *state;

	f->options.metrics = "missing/gc.prom";
	start(f);
	recorder_step(&f->recorder, -1);
	assert_false(f->recorder.stopped);
	recorder_finish(&f->recorder);
	assert_only_message(f, "cannot write missing/gc.prom");
	assert_int_equal(f->summaries, 1);
	assert_true(f->recorder.failed);
}

static void metrics_that_recover_are_no_failure(void **state)
{
	struct fixture *f = *state;

	f->options.metrics = "late/gc.prom";
	start(f);
	assert_only_message(f, "cannot write late/gc.prom");
	assert_int_equal(mkdir("late", 0700), 0);
	recorder_finish(&f->recorder);
	assert_int_equal(access("late/gc.prom", R_OK), 0);
	assert_false(f->recorder.failed);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(it_stops_after_its_duration_and_sums_up_once),
		TEST(the_size_limit_stops_it_and_is_no_failure),
		TEST(metrics_go_on_past_the_size_limit),
		TEST(failing_metrics_are_told_once_and_spare_the_recording),
		TEST(metrics_that_recover_are_no_failure),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
