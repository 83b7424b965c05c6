#include "recorder/pace.h"

#include "capture/timeline.h"

#define FLOOD_EVENTS_A_SECOND 2000
/* The time between two commits. */
#define USUAL_SLEEP_NS (250 * NS_PER_MS)
/* Long enough for GC time to be charged to lines, which takes two commits. */
#define IDLE_AFTER_NS NS_PER_S

static void count_event(void *self, struct event event)
{
	struct pace *pace = self;

	if (event.type == EVENT_PROCESS) {
		pace->events += event.process->id > pace->processes_seen || event.process->ending;
		pace->processes_seen = measure_max(pace->processes_seen, event.process->id);
	} else {
		pace->events +=
			event.type != EVENT_COUNTER && event.type != EVENT_COLLECTION_SO_FAR;
	}
}

struct sink pace_sink(struct pace *pace)
{
	return (struct sink){ count_event, pace };
}

void pace_end_step(struct pace *pace)
{
	int64_t now_ns = monotonic_ns();

	pace->is_flooded =
		pace->events * (NS_PER_S / FLOOD_EVENTS_A_SECOND) > now_ns - pace->step_ns;
	if (pace->events)
		pace->last_event_ns = now_ns;
	pace->step_ns = now_ns;
	pace->events = 0;
}

bool pace_is_idle(const struct pace *pace)
{
	return pace->step_ns - pace->last_event_ns >= IDLE_AFTER_NS;
}

int64_t pace_sleep_ns(const struct pace *pace)
{
	if (pace->is_flooded)
		return TIMELINE_TICK_NS;
	return pace_is_idle(pace) ? TIMELINE_LONGEST_SLEEP_NS : USUAL_SLEEP_NS;
}
