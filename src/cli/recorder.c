#include "cli/recorder.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "cli/cli.h"
#include "output/label.h"
#include "output/report.h"
#include "recording/reader.h"

struct error *recorder_init(struct recorder *recorder, const struct recorder_options *options)
{
	*recorder = (struct recorder){ .options = options };

	struct error *err =
		recording_writer_create(options->output, options->max_bytes, &recorder->writer);
	if (err)
		return err;
	recorder->sinks.outputs[recorder->sinks.count++] = recording_writer_sink(recorder->writer);
	if (options->sample_hz && !options->no_source) {
		recorder->source_keeper = source_keeper_create(
			&options->source_directories, recording_writer_sink(recorder->writer));
		recorder->sinks.outputs[recorder->sinks.count++] =
			source_keeper_sink(recorder->source_keeper);
	}
	if (options->live)
		recorder->sinks.outputs[recorder->sinks.count++] = pulse_sink(&recorder->pulse);
	recorder->timeline = timeline_start(fan_out_sink(&recorder->sinks));
	return collector_create(&recorder->timeline, &recorder->collector);
}

void recorder_deinit(struct recorder *recorder)
{
	collector_destroy(recorder->collector);
	source_keeper_destroy(recorder->source_keeper);
	recording_writer_destroy(recorder->writer);
	pulse_deinit(&recorder->pulse);
}

static void check(struct recorder *recorder, struct error *err)
{
	if (err) {
		cli_finish(error_advise(err,
					"recording has stopped, and the program is not affected"));
		recorder->stopped = recorder->failed = true;
	} else if (!recorder->stopped && recording_writer_is_at_limit(recorder->writer)) {
		cli_say("%s has reached --max-size (%s), so recording has stopped",
			recorder->options->output, label_bytes(recorder->options->max_bytes).text);
		recorder->stopped = true;
	}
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
	check(recorder, recording_writer_start(recorder->writer));
}

static void print_live_line(struct recorder *recorder)
{
	int64_t now_ns = timeline_now(&recorder->timeline);

	if (now_ns - recorder->pulse.since_ns < NS_PER_S)
		return;
	collector_checkpoint(recorder->collector);

	struct beat beat = pulse_take_beat(&recorder->pulse, now_ns);
	struct label time = label_time_of_day(recorder->timeline.epoch_ns, now_ns);
	bool idle = collector_running(recorder->collector, 0) && !beat.processes;
	if (!beat.processes) {
		fprintf(stderr, "%.8s  %s\n", time.text,
			idle ? "waiting: it has run no Ruby code yet"
			     : "no runtime is being recorded");
		return;
	}
	fprintf(stderr, "%.8s  %5s collections  GC %6s  longest pause %6s ms  heap %10s%s%s\n",
		time.text, label_count(beat.collections).text, label_percent(beat.share).text,
		label_ms(beat.longest_ns).text, label_bytes(beat.heap_bytes).text,
		beat.processes > 1 ? "  in " : "",
		beat.processes > 1 ? label_plural((int64_t)beat.processes, "", "processes").text
				   : "");
}

void recorder_step(struct recorder *recorder, int wake_fd)
{
	struct pollfd watched[] = { { .fd = wake_fd, .events = POLLIN },
				    { .fd = collector_fd(recorder->collector), .events = POLLIN } };

	poll(watched, ARRAY_SIZE(watched), COLLECTOR_TICK_MS);
	collector_service(recorder->collector);
	if (recorder->stopped)
		return;
	if (recorder->options->live)
		print_live_line(recorder);
	if (recording_writer_commit_is_due(recorder->writer)) {
		collector_checkpoint(recorder->collector);
		check(recorder, recording_writer_commit(recorder->writer));
	}
	recorder->stopped |= monotonic_ns() >= recorder->deadline_ns;
}

static struct error *print_summary(const struct recorder *recorder)
{
	CLEANUP(summary_destroyp) struct summary *summary = summary_create(standard_windows);
	CLEANUP_FREE char *text = NULL;
	size_t size;
	struct error *err = recording_read(recorder->options->output, summary_sink(summary));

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
	collector_detach(recorder->collector);
	check(recorder, recording_writer_finish(recorder->writer));
	recorder->stopped = true;
	recorder->failed |= cli_finish(print_summary(recorder)) != EXIT_SUCCESS;
}
