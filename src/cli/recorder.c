#include "cli/recorder.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "base/file.h"
#include "base/text.h"
#include "cli/cli.h"
#include "output/format/label.h"
#include "output/live/live.h"
#include "output/report/report.h"
#include "recording/read/reader.h"

#define METRICS_INTERVAL_NS (2 * NS_PER_S)

static struct error *prepare_recording(struct recorder *recorder)
{
	const struct recorder_options *options = recorder->options;
	struct error *err =
		recording_writer_create(options->output, options->max_bytes, &recorder->writer);

	if (err)
		return err;
	fan_out_add(&recorder->sinks, recording_writer_sink(recorder->writer));
	if (options->sample_hz && !options->no_source) {
		recorder->source_keeper = source_keeper_create(
			&options->source_directories, recording_writer_sink(recorder->writer));
		fan_out_add(&recorder->sinks, source_keeper_sink(recorder->source_keeper));
	}
	return NULL;
}

/* node_exporter runs as a user of its own, so everyone may read the file. */
static struct error *write_metrics(struct recorder *recorder)
{
	const char *path = recorder->options->metrics;
	CLEANUP_FREE char *name = must_strdup(basename(path));
	CLEANUP_FREE char *text = NULL;
	size_t size;

	if (file_is_stream(path))
		return error_new("cannot write %s, which is not a regular file", path);
	if (text_ends_with(name, ".prom"))
		*strrchr(name, '.') = '\0';

	FILE *out = must(open_memstream(&text, &size));
	live_print_metrics(out, &recorder->totals, name, clock_ns(CLOCK_REALTIME));
	fclose(out);
	return file_replace(path, text, size, 0644);
}

/* A disk that is full for an hour must not end weeks of metrics. */
static void refresh_metrics(struct recorder *recorder)
{
	CLEANUP(error_freep) struct error *err = write_metrics(recorder);

	recorder->metrics_written_ns = monotonic_ns();
	if (err && !recorder->metrics_are_failing)
		cli_say("%s; the metrics are stale or missing until it can be written",
			err->message);
	recorder->metrics_are_failing = err != NULL;
}

struct error *recorder_init(struct recorder *recorder, const struct recorder_options *options)
{
	*recorder = (struct recorder){ .options = options };

	struct error *err = options->output ? prepare_recording(recorder) : NULL;
	if (err)
		return err;
	if (options->metrics && !text_ends_with(options->metrics, ".prom"))
		cli_say("node_exporter will not read %s: it reads only names that end in .prom",
			options->metrics);
	if (options->metrics)
		refresh_metrics(recorder);
	if (options->metrics || !options->output)
		fan_out_add(&recorder->sinks, live_totals_sink(&recorder->totals));
	if (options->live)
		fan_out_add(&recorder->sinks, live_stats_sink(&recorder->stats));
	recorder->timeline = timeline_start(fan_out_sink(&recorder->sinks));
	return capture_create(&recorder->timeline, &recorder->capture);
}

void recorder_deinit(struct recorder *recorder)
{
	capture_destroy(recorder->capture);
	source_keeper_destroy(recorder->source_keeper);
	recording_writer_destroy(recorder->writer);
	live_stats_deinit(&recorder->stats);
	live_totals_deinit(&recorder->totals);
}

/* Metrics do not depend on the recording, so they go on without it. */
static void check(struct recorder *recorder, struct error *err)
{
	bool goes_on = recorder->options->metrics && !recorder->finished;
	const char *metrics = goes_on ? "; the metrics go on" : "";

	if (err) {
		cli_finish(error_advise(
			err, "recording has stopped, and the program is not affected%s", metrics));
		recorder->recording_has_stopped = recorder->failed = true;
	} else if (!recorder->recording_has_stopped &&
		   recording_writer_is_at_limit(recorder->writer)) {
		cli_say("%s has reached --max-size (%s), so recording has stopped%s",
			recorder->options->output, label_bytes(recorder->options->max_bytes).text,
			metrics);
		recorder->recording_has_stopped = true;
	}
	recorder->stopped |= recorder->recording_has_stopped && !goes_on;
}

void recorder_allow_many_descriptors(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
		limit.rlim_cur = limit.rlim_max;
		setrlimit(RLIMIT_NOFILE, &limit);
	}
}

void recorder_start(struct recorder *recorder)
{
	int64_t duration_ns = recorder->options->duration_ns;

	recorder->deadline_ns = duration_ns ? monotonic_ns() + duration_ns : INT64_MAX;
	if (recorder->writer)
		check(recorder, recording_writer_start(recorder->writer));
}

static void print_live_line(struct recorder *recorder)
{
	int64_t now_ns = timeline_now(&recorder->timeline);

	if (now_ns - recorder->stats.since_ns < NS_PER_S)
		return;
	capture_checkpoint(recorder->capture);
	live_print_interval(stderr, live_stats_take(&recorder->stats, now_ns),
			    label_time_of_day(recorder->timeline.epoch_ns, now_ns));
}

void recorder_step(struct recorder *recorder, int wake_fd)
{
	struct pollfd watched[] = { { .fd = wake_fd, .events = POLLIN },
				    { .fd = capture_fd(recorder->capture), .events = POLLIN } };

	poll(watched, ARRAY_SIZE(watched), CAPTURE_TICK_MS);
	capture_service(recorder->capture);
	if (recorder->stopped)
		return;
	if (recorder->options->live)
		print_live_line(recorder);
	if (recorder->options->metrics &&
	    monotonic_ns() - recorder->metrics_written_ns >= METRICS_INTERVAL_NS) {
		capture_checkpoint(recorder->capture);
		refresh_metrics(recorder);
	}
	if (recorder->writer && !recorder->recording_has_stopped &&
	    recording_writer_commit_is_due(recorder->writer)) {
		capture_checkpoint(recorder->capture);
		check(recorder, recording_writer_commit(recorder->writer));
	}
	recorder->stopped |= monotonic_ns() >= recorder->deadline_ns;
}

static struct error *print_summary(const struct recorder *recorder)
{
	CLEANUP(summary_destroyp) struct summary *summary = summary_create(standard_windows);
	CLEANUP_FREE char *text = NULL;
	size_t size;
	struct error *err =
		recording_read(recorder->options->output, ALL_TIMES, summary_sink(summary));

	if (err)
		return error_wrap(err, "cannot read %s back", recorder->options->output);
	summary_finish(summary);
	/* Stopped before its first save, it knows nothing, not even that there was no runtime. */
	if (!summary_process_count(summary) &&
	    (recorder->failed || recording_writer_is_at_limit(recorder->writer)))
		return NULL;

	/* In one piece, since the program's children may be writing to stderr too. */
	struct document document = document_on(stderr, false);
	document.out = must(open_memstream(&text, &size));
	document.started = true;
	report_print(&document, summary);
	fclose(document.out);
	fputs(text, stderr);
	return NULL;
}

void recorder_finish(struct recorder *recorder)
{
	if (recorder->finished)
		return;
	recorder->finished = true;
	capture_detach(recorder->capture);
	if (recorder->options->metrics)
		refresh_metrics(recorder);
	recorder->failed |= recorder->metrics_are_failing;
	if (recorder->writer)
		check(recorder, recording_writer_finish(recorder->writer));
	recorder->stopped = true;
	if (!recorder->writer) {
		struct document document = document_on(stderr, false);

		live_print_summary(&document, &recorder->totals);
		return;
	}
	recorder->failed |= cli_finish(print_summary(recorder)) != EXIT_SUCCESS;
}
