/*
 * The loop of `record`. It services the capture, whose events go to the recording, the metrics file
 * and the live line. launch.h and attach.h give it processes to record, and drive it.
 */
#pragma once

#include "capture/capture.h"
#include "recorder/memory_sampler.h"
#include "recorder/metrics_file.h"
#include "recorder/metrics_server.h"
#include "recorder/pace.h"
#include "recorder/recording_file.h"
#include "recorder/settings_reader.h"

struct recorder_options {
	const char *output; /* NULL for no recording. */
	const char *metrics; /* NULL for none. */
	union listen_address listen;
	int64_t max_bytes;
	int64_t keep_ns; /* 0 to keep everything. */
	int64_t duration_ns; /* 0 for no limit. */
	struct agent_request request;
	struct strings source_directories;
	bool no_source;
	bool live;
};

static inline bool recorder_has_metrics(const struct recorder_options *options)
{
	return options->metrics || listen_address_is_set(&options->listen);
}

struct recorder {
	const struct recorder_options *options;
	const struct observer *observer;
	struct recording_file recording;
	struct metrics_file metrics;
	struct metrics_server *server;
	struct memory_sampler memory;
	struct settings_reader settings;
	struct pace pace;
	struct live_stats stats;
	struct live_totals totals;
	struct fan_out sinks;
	struct timeline timeline;
	struct capture *capture;
	int64_t deadline_ns;
	bool stopped; /* By its duration, or with the recording if there are no metrics. */
	bool wakes_every_tick; /* Set by a caller that has to poll for something. */
	bool finished;
	bool failed; /* Something was lost, and the observer was told. Final once finished. */
};

/*
 * Fails if it cannot listen, or write the recording. Call recorder_deinit whatever the result. The
 * options and the observer must outlive the recorder.
 */
[[nodiscard]] struct error *recorder_init(struct recorder *recorder,
					  const struct recorder_options *options,
					  const struct observer *observer);
void recorder_deinit(struct recorder *recorder);

/* Replaces the last recording and starts the clock. Call it once there is something to record. */
void recorder_start(struct recorder *recorder);

/*
 * Each process takes a few descriptors. Call it after starting a program, which would inherit the
 * higher limit.
 */
void recorder_allow_many_descriptors(void);

/* Sleeps until there is work or the descriptor is readable, and records what has happened. */
void recorder_step(struct recorder *recorder, int wake_fd);

/* Detaches, completes the files, and hands the observer the summary. Later calls do nothing. */
void recorder_finish(struct recorder *recorder);
