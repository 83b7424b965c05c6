/* `record --live`: the figures of each second. */
#pragma once

#include "capture/capture.h"
#include "recorder/observer.h"

/*
 * Once a second has passed since the last line, hands the observer the next. The stats' sink must
 * be getting the capture's events.
 */
void live_line_update(struct live_stats *stats, struct capture *capture,
		      const struct observer *observer);

/* The time of the next line, on the timeline. */
int64_t live_line_due_ns(const struct live_stats *stats);
