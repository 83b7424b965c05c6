#include "recorder/recording_file.h"

#include "recording/read/reader.h"

#define COMMIT_INTERVAL_NS (250 * NS_PER_MS)
#define IDLE_COMMIT_INTERVAL_NS (5 * NS_PER_S)

struct error *recording_file_open(struct recording_file *file, struct fan_out *sinks)
{
	struct error *err = recording_writer_create(file->path, file->max_bytes, &file->writer);

	if (!err)
		fan_out_add(sinks, recording_writer_sink(file->writer));
	return err;
}

void recording_file_keep_source(struct recording_file *file, const struct strings *directories,
				struct fan_out *sinks)
{
	file->source_keeper =
		source_keeper_create(directories, recording_writer_sink(file->writer));
	fan_out_add(sinks, source_keeper_sink(file->source_keeper));
}

void recording_file_deinit(struct recording_file *file)
{
	source_keeper_destroy(file->source_keeper);
	recording_writer_destroy(file->writer);
}

/* Takes the result of a write. */
static void stop_if_failed_or_full(struct recording_file *file, struct error *err)
{
	const char *metrics = file->metrics_outlast_it ? "; the metrics go on" : "";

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

void recording_file_commit(struct recording_file *file)
{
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
