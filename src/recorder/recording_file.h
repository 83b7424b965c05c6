/*
 * The recording that `record` writes. An error or the size limit stops it for good: the observer
 * is told why, and the file stands at its last commit.
 */
#pragma once

#include "capture/capture.h"
#include "capture/source_keeper.h"
#include "recorder/observer.h"
#include "recording/write/window.h"

struct recording_file {
	/* The caller sets these, and zeroes the rest. */
	const char *path;
	int64_t max_bytes;
	int64_t keep_ns; /* 0 unless it is a rolling window. */
	const struct strings *source_directories; /* NULL to store no source text. */
	bool metrics_outlast_it; /* For the message, should it stop early. */
	const struct observer *observer;

	struct recording_writer *writer;
	struct source_keeper *source_keeper;
	struct window *window;
	struct fan_out stored; /* The writer and the source keeper. */
	bool has_stopped, failed;
};

/* Proves that the path can be written, and adds the file to the sinks. */
[[nodiscard]] struct error *recording_file_open(struct recording_file *file, struct fan_out *sinks);
void recording_file_deinit(struct recording_file *file);

/* Puts the new file in place. The previous one becomes PATH.old. */
void recording_file_start(struct recording_file *file);
bool recording_file_commit_is_due(const struct recording_file *file, bool is_idle);
/* Saves the state of the capture's processes too. */
void recording_file_commit(struct recording_file *file, struct capture *capture);

/* Completes the file, reads it back, and hands the observer its summary. */
void recording_file_finish(struct recording_file *file);
