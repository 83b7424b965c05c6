#include "recorder/recorder.h"

#include <poll.h>
#include <sys/resource.h>

#include "recorder/live_line.h"

static struct error *open_recording(struct recorder *recorder)
{
	const struct recorder_options *options = recorder->options;
	bool keeps_source = !options->no_source &&
			    (request_needs_stacks(&options->request) || options->request.native_hz);

	recorder->recording = (struct recording_file){
		.path = options->output,
		.max_bytes = options->max_bytes,
		.keep_ns = options->keep_ns,
		.source_directories = keeps_source ? &options->source_directories : NULL,
		.metrics_outlast_it = recorder_has_metrics(options),
		.observer = recorder->observer,
	};
	return recording_file_open(&recorder->recording, &recorder->sinks);
}

struct error *recorder_init(struct recorder *recorder, const struct recorder_options *options,
			    const struct observer *observer)
{
	*recorder = (struct recorder){ .options = options, .observer = observer };

	struct error *err = NULL;
	if (listen_address_is_set(&options->listen))
		err = metrics_server_open(options->listen, options->metrics, &recorder->totals,
					  observer, &recorder->server);
	if (!err && options->output)
		err = open_recording(recorder);
	if (err)
		return err;
	if (options->metrics)
		metrics_file_init(&recorder->metrics, options->metrics, &recorder->totals,
				  observer);
	if (recorder_has_metrics(options) || !options->output)
		fan_out_add(&recorder->sinks, live_totals_sink(&recorder->totals));
	if (options->live)
		fan_out_add(&recorder->sinks, live_stats_sink(&recorder->stats));
	fan_out_add(&recorder->sinks, pace_sink(&recorder->pace));
	recorder->timeline = timeline_start(fan_out_sink(&recorder->sinks));

	struct agent_request request = options->request;
	request.malloc_stats = true;
	return capture_create(&recorder->timeline, request, &recorder->capture);
}

void recorder_deinit(struct recorder *recorder)
{
	metrics_server_close(recorder->server);
	capture_destroy(recorder->capture);
	recording_file_deinit(&recorder->recording);
	memory_sampler_deinit(&recorder->memory);
	live_stats_deinit(&recorder->stats);
	live_totals_deinit(&recorder->totals);
}

void recorder_allow_many_descriptors(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
		limit.rlim_cur = limit.rlim_max;
		setrlimit(RLIMIT_NOFILE, &limit);
	}
}

/* Metrics do not depend on the recording, so they go on without it. */
static bool has_nothing_to_write(const struct recorder *recorder)
{
	return recorder->recording.has_stopped && !recorder_has_metrics(recorder->options);
}

void recorder_start(struct recorder *recorder)
{
	int64_t duration_ns = recorder->options->duration_ns;

	recorder->deadline_ns = duration_ns ? monotonic_ns() + duration_ns : INT64_MAX;
	if (recorder->options->output)
		recording_file_start(&recorder->recording);
	recorder->stopped = has_nothing_to_write(recorder);
}

static int64_t time_until_work_is_due(const struct recorder *recorder)
{
	int64_t zero_ns = recorder->timeline.zero_ns;
	int64_t due_ns = measure_min(recorder->deadline_ns, zero_ns + recorder->memory.due_ns);

	if (recorder->stopped)
		return TIMELINE_LONGEST_SLEEP_NS;
	if (recorder->wakes_every_tick)
		return TIMELINE_TICK_NS;
	if (recorder->options->live)
		due_ns = measure_min(due_ns, zero_ns + live_line_due_ns(&recorder->stats));
	return measure_min(pace_sleep_ns(&recorder->pace), measure_max(0, due_ns - monotonic_ns()));
}

static void sleep_until_work(struct recorder *recorder, int wake_fd)
{
	struct pollfd watched[] = { { .fd = wake_fd, .events = POLLIN },
				    { .fd = metrics_server_fd(recorder->server), .events = POLLIN },
				    { .fd = capture_fd(recorder->capture), .events = POLLIN } };
	int64_t sleep_ns =
		capture_prepare_to_sleep(recorder->capture, time_until_work_is_due(recorder));

	poll(watched, ARRAY_SIZE(watched), (int)((sleep_ns + NS_PER_MS - 1) / NS_PER_MS));
}

void recorder_step(struct recorder *recorder, int wake_fd)
{
	const struct recorder_options *options = recorder->options;

	sleep_until_work(recorder, wake_fd);
	capture_service(recorder->capture);
	if (recorder->stopped)
		return;
	pace_end_step(&recorder->pace);

	bool is_idle = pace_is_idle(&recorder->pace);
	settings_reader_update(&recorder->settings, recorder->capture);
	memory_sampler_update(&recorder->memory, recorder->capture, is_idle);
	metrics_server_service(recorder->server, recorder->capture);
	if (options->live)
		live_line_update(&recorder->stats, recorder->capture, recorder->observer);
	if (options->metrics && metrics_file_is_due(&recorder->metrics)) {
		capture_checkpoint(recorder->capture);
		metrics_file_refresh(&recorder->metrics);
	}
	if (options->output && recording_file_commit_is_due(&recorder->recording, is_idle))
		recording_file_commit(&recorder->recording, recorder->capture);
	recorder->stopped =
		has_nothing_to_write(recorder) || monotonic_ns() >= recorder->deadline_ns;
}

void recorder_finish(struct recorder *recorder)
{
	if (recorder->finished)
		return;
	recorder->finished = recorder->stopped = true;
	metrics_server_close(TAKE(recorder->server));
	capture_detach(recorder->capture);
	if (recorder->options->metrics)
		metrics_file_refresh(&recorder->metrics);
	if (recorder->options->output)
		recording_file_finish(&recorder->recording);
	else
		recorder->observer->totals(recorder->observer->self, &recorder->totals);
	recorder->failed |= recorder->metrics.is_failing || recorder->recording.failed;
}
