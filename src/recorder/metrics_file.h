/* `record --metrics`: a file for node_exporter, replaced every two seconds. */
#pragma once

#include "recorder/observer.h"

struct metrics_file {
	const char *path;
	const struct live_totals *totals;
	const struct observer *observer;
	int64_t written_ns;
	bool is_failing; /* The last write failed. */
};

/* The value of the label `app` for a file of this name. The caller frees it. */
char *metrics_file_app(const char *path);

/* The metrics as of now, for the file or for a scrape. `app` may be NULL. The caller frees it. */
char *metrics_text(const struct live_totals *totals, const char *app);

/* Writes the file for the first time. The arguments must outlive it; it owns nothing. */
void metrics_file_init(struct metrics_file *file, const char *path,
		       const struct live_totals *totals, const struct observer *observer);

bool metrics_file_is_due(const struct metrics_file *file);

/*
 * A disk that is full for an hour must not end weeks of metrics, so a failure is no error: the
 * observer hears of the first in a row, and the next refresh tries again.
 */
void metrics_file_refresh(struct metrics_file *file);
