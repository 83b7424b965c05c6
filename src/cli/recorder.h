/* One run of `record`: it joins the capture to the recording, and ends with the summary. */
#pragma once

#include "analysis/live/live_stats.h"
#include "analysis/live/live_totals.h"
#include "capture/capture.h"
#include "capture/source_keeper.h"
#include "recording/write/writer.h"

struct recorder_options {
	const char *output; /* NULL for no recording. */
	const char *metrics; /* NULL for none. */
	int64_t max_bytes;
	int64_t duration_ns; /* 0 for no limit. */
	unsigned sample_hz; /* 0 for no source lines. */
	struct strings source_directories;
	bool no_source;
	bool live;
};

struct recorder {
	const struct recorder_options *options;
	struct recording_writer *writer;
	struct source_keeper *source_keeper;
	struct live_stats stats;
	struct live_totals totals;
	int64_t metrics_written_ns;
	bool metrics_are_failing;
	struct fan_out sinks;
	struct timeline timeline;
	struct capture *capture;
	int64_t deadline_ns;
	bool recording_has_stopped; /* By its size limit or an error. */
	bool stopped; /* By its duration, or with the recording if there are no metrics. */
	bool failed, finished;
};

/* Fails if the recording cannot be written. Call recorder_deinit whatever the result. */
[[nodiscard]] struct error *recorder_init(struct recorder *recorder,
					  const struct recorder_options *options);
void recorder_deinit(struct recorder *recorder);

/* There is something to record: the previous recording gives way, and the duration begins. */
void recorder_start(struct recorder *recorder);

/* Each process takes a few descriptors. A program that we start should keep the old limit. */
void recorder_allow_many_descriptors(void);

/* Waits for a tick, or until the descriptor is readable, and records what has happened. */
void recorder_step(struct recorder *recorder, int wake_fd);

/* Lets go of the processes, completes the recording and prints its summary. Only once. */
void recorder_finish(struct recorder *recorder);
