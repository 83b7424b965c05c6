#include "output/html/process_summaries.h"

#include <stdlib.h>

#include "output/html/html.h"

struct summary *process_summary(const struct process_summaries *summaries, int64_t id)
{
	return (size_t)id < summaries->by_id.count ? summaries->by_id.items[id] : NULL;
}

static void take_event(void *self, struct event event)
{
	struct process_summaries *summaries = self;
	int64_t id = event_process(event);
	struct summary *summary = process_summary(summaries, id);

	if (!summary && event.type == EVENT_PROCESS && summaries->count < MOST_PROCESS_SUMMARIES) {
		summary = summary_create(html_windows);
		if (summaries->app)
			summary_set_app(summary, summaries->app);
		*ARRAY_AT(summaries->by_id, (size_t)id) = summary;
		summaries->count++;
	}
	if (summary)
		sink_send(summary_sink(summary), event.type, event.any);
}

struct sink process_summaries_sink(struct process_summaries *summaries)
{
	return (struct sink){ .accept = take_event, .self = summaries };
}

/* Those that are about the whole recording hold for each of its processes. */
static void add_shared_notes(struct summary *summary, const struct notes *notes)
{
	ARRAY_FOR_EACH(value, notes->by_text.values) {
		const struct merged_note *merged = *value;
		const struct note note = { .text = merged->text,
					   .code = merged->code,
					   .severity = merged->severity,
					   .count = merged->count };

		if (!merged->process)
			sink_send(summary_sink(summary), EVENT_NOTE, &note);
	}
}

void process_summaries_finish(struct process_summaries *summaries, const struct summary *whole)
{
	ARRAY_FOR_EACH(summary, summaries->by_id) {
		if (!*summary)
			continue;
		add_shared_notes(*summary, summary_notes(whole));
		summary_finish(*summary);
	}
}

void process_summaries_deinit(struct process_summaries *summaries)
{
	ARRAY_FOR_EACH(summary, summaries->by_id)
		summary_destroy(*summary);
	free(summaries->by_id.items);
}
