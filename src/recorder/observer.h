/* The recorder prints nothing. It hands what the user should see to these functions. */
#pragma once

#include "analysis/live/live_stats.h"
#include "analysis/live/live_totals.h"
#include "analysis/summary.h"
#include "output/format/label.h"

/* All must be set. What they are given is lent for the call. */
struct observer {
	/* A warning, or an error that does not stop the recorder. */
	void (*message)(void *self, const char *text);
	/* Every process that was attached to is now being recorded. */
	void (*ready)(void *self, int64_t process_count);
	/* Once a second, with --live. */
	void (*interval)(void *self, struct live_interval interval, struct label time_of_day);
	/* At the end: the summary of the recording, or the totals if there is no recording. */
	void (*summary)(void *self, const struct summary *summary);
	void (*totals)(void *self, const struct live_totals *totals);
	void *self;
};

PRINTF_LIKE(2) void observer_say(const struct observer *observer, const char *format, ...);
