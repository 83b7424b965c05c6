#include "recorder/recording_file.h"

#include "recording/read/reader.h"

#define COMMIT_INTERVAL_NS (250 * NS_PER_MS)
#define IDLE_COMMIT_INTERVAL_NS (5 * NS_PER_S)

struct error *recording_file_open(struct recording_file *file, struct fan_out *sinks)
{
	struct error *err = recording_writer_create(file->path, file->max_bytes, &file->writer);

	if (err)
		return err;

	struct sink input = fan_out_sink(&file->stored);
	fan_out_add(&file->stored, recording_writer_sink(file->writer));
	if (file->keep_ns) {
		file->window = window_create(file->writer, input, file->keep_ns, file->max_bytes);
		input = window_sink(file->window);
	}
	if (file->source_directories) {
		file->source_keeper = source_keeper_create(file->source_directories, input);
		fan_out_add(&file->stored, source_keeper_sink(file->source_keeper));
		if (file->window)
			source_keeper_follow_changes(file->source_keeper);
	}
	fan_out_add(sinks, input);
	return NULL;
}

void recording_file_deinit(struct recording_file *file)
{
	source_keeper_destroy(file->source_keeper);
	window_destroy(file->window);
	recording_writer_destroy(file->writer);
}

/* `err` is the result of a write, and is freed. */
static void stop_if_failed_or_full(struct recording_file *file, struct error *err)
{
	const char *metrics = file->metrics_outlast_it ? "; the metrics are still updated" : "";

	if (err) {
		observer_say(file->observer,
			     "%s; recording has stopped, and the program is not affected%s",
			     err->message, metrics);
		error_free(err);
		file->has_stopped = file->failed = true;
	} else if (!file->has_stopped && recording_writer_is_at_limit(file->writer)) {
		observer_say(file->observer,
			     "%s has reached --max-size (%s), so recording has stopped%s",
			     file->path, label_bytes(file->max_bytes).text, metrics);
		file->has_stopped = true;
	}
}

void recording_file_start(struct recording_file *file)
{
	stop_if_failed_or_full(file, recording_writer_start(file->writer));
}

bool recording_file_commit_is_due(const struct recording_file *file, bool is_idle)
{
	return !file->has_stopped &&
	       recording_writer_commit_is_due(file->writer, is_idle ? IDLE_COMMIT_INTERVAL_NS
								    : COMMIT_INTERVAL_NS);
}

static void roll(struct recording_file *file, struct capture *capture, int64_t now_ns)
{
	struct source_keeper *keeper = file->source_keeper;
	int64_t start_ns;

	if (window_segment_is_full(file->window, now_ns)) {
		capture_release_stacks(capture, window_visitor(file->window));
		window_end_segment(file->window, now_ns);
	}
	while (measured(start_ns = window_due_start(file->window, now_ns))) {
		if (keeper)
			source_keeper_forget_unused(keeper,
						    capture_timeline(capture)->zero_ns + start_ns);
		window_drop_segment(file->window, source_keeper_renewal_sink(keeper));
	}
}

void recording_file_commit(struct recording_file *file, struct capture *capture)
{
	recording_writer_withdraw_open(file->writer);
	if (file->window)
		roll(file, capture, timeline_now(capture_timeline(capture)));
	capture_checkpoint(capture);
	stop_if_failed_or_full(file, recording_writer_commit(file->writer));
}

static void summarise(struct recording_file *file)
{
	CLEANUP(summary_destroyp) struct summary *summary = summary_create(standard_windows);
	CLEANUP(error_freep)
	struct error *err = recording_read(file->path, ALL_TIMES, summary_sink(summary));

	if (err) {
		observer_say(file->observer, "cannot read %s back: %s", file->path, err->message);
		file->failed = true;
		return;
	}
	summary_finish(summary);
	/* A file that stopped before its first commit is empty; "no runtime" might be untrue. */
	if (summary_process_count(summary) || !file->has_stopped)
		file->observer->summary(file->observer->self, summary);
}

void recording_file_finish(struct recording_file *file)
{
	file->metrics_outlast_it = false;
	stop_if_failed_or_full(file, recording_writer_finish(file->writer));
	summarise(file);
}
