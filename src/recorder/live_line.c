#include "recorder/live_line.h"

int64_t live_line_due_ns(const struct live_stats *stats)
{
	return stats->since_ns + NS_PER_S;
}

void live_line_update(struct live_stats *stats, struct capture *capture,
		      const struct observer *observer)
{
	const struct timeline *timeline = capture_timeline(capture);
	int64_t now_ns = timeline_now(timeline);

	if (now_ns < live_line_due_ns(stats))
		return;
	capture_checkpoint(capture);
	observer->interval(observer->self, live_stats_take(stats, now_ns),
			   label_time_of_day(timeline->epoch_ns, now_ns));
}
