#include "analysis/selection.h"

#include <inttypes.h>
#include <stdlib.h>

#define MOST_PIDS_NAMED 12

/* The selected part of one process's time. */
struct stretch {
	int64_t since_ns, until_ns;
	int64_t pid;
	bool seen, selected;
	bool cuts; /* The process also ran outside the stretch. */
};

struct selector {
	const struct selection *selection;
	struct sink output;
	ARRAY(struct stretch) by_id;
	int64_t earliest_ns, latest_ns;
	struct time_range wanted; /* It covers the stretches of all selected processes. */
	bool met_pid, met_time, lacks_clock, lacks_times;
};

static bool narrows_time(const struct selection *selection)
{
	return selection->since.kind || selection->until.kind;
}

bool selection_is_everything(const struct selection *selection)
{
	return !narrows_time(selection) && !selection->pids.count;
}

struct selector *selector_create(const struct selection *selection, struct sink output)
{
	struct selector *selector = must_calloc(1, sizeof(*selector));

	selector->selection = selection;
	selector->output = output;
	selector->earliest_ns = MEASURE_MAX;
	return selector;
}

void selector_destroy(struct selector *selector)
{
	if (selector)
		free(selector->by_id.items);
	free(selector);
}

static bool wants_pid(const struct selection *selection, int64_t pid)
{
	ARRAY_FOR_EACH(wanted, selection->pids)
		if (*wanted == pid)
			return true;
	return !selection->pids.count;
}

static bool resolve(const struct moment *moment, const struct process *process, int64_t *ns)
{
	return !moment->kind || moment_resolve(moment, process->epoch_ns,
					       measure_max(process->start_ns, process->end_ns), ns);
}

/* The runtime's own figures are for the whole run, and cannot be cut to a part of it. */
static struct process clipped(struct process process, const struct stretch *stretch)
{
	if (!stretch->cuts)
		return process;
	process.start_ns = measure_max(process.start_ns, stretch->since_ns);
	if (stretch->until_ns < process.end_ns) {
		process.end_ns = stretch->until_ns;
		process.ending = ENDING_DETACH;
	}
	process.account = account_unmeasured();
	return process;
}

static void select_process(struct selector *selector, const struct process *process)
{
	const struct selection *selection = selector->selection;
	struct stretch stretch = { .until_ns = INT64_MAX, .pid = process->pid, .seen = true };
	bool open_ended = measured(process->start_ns) && !measured(process->end_ns);
	int64_t end_ns = open_ended ? INT64_MAX : process->end_ns;

	selector->earliest_ns =
		measure_min(selector->earliest_ns, measure_max(0, process->start_ns));
	selector->latest_ns = measure_max(selector->latest_ns, process->end_ns);

	if (wants_pid(selection, process->pid)) {
		selector->met_pid = true;
		selector->lacks_times |= narrows_time(selection) && !measured(end_ns);
		selector->lacks_clock |= !resolve(&selection->since, process, &stretch.since_ns) ||
					 !resolve(&selection->until, process, &stretch.until_ns);
		stretch.selected = !narrows_time(selection) ||
				   measure_max(stretch.since_ns, process->start_ns) <
					   measure_min(stretch.until_ns, end_ns);
	}
	stretch.cuts = stretch.since_ns > process->start_ns || stretch.until_ns < end_ns;
	*ARRAY_AT(selector->by_id, (size_t)process->id) = stretch;
	if (!stretch.selected)
		return;

	struct process part = narrows_time(selection) ? clipped(*process, &stretch) : *process;
	if (!selector->met_time || stretch.since_ns < selector->wanted.start_ns)
		selector->wanted.start_ns = stretch.since_ns;
	selector->wanted.end_ns = measure_max(selector->wanted.end_ns, stretch.until_ns);
	selector->met_time = true;
	sink_send(selector->output, EVENT_PROCESS, &part);
	if (measured(process->account.collections) && !measured(part.account.collections) &&
	    (process->missed_collections > 0 || process->dropped_events > 0))
		sink_note(selector->output, process->id, "whole_run_counts",
			  "The counts of missed collections and dropped events are for the whole "
			  "run.");
}

static void select_by_time(struct selector *selector, const struct stretch *stretch,
			   struct event event)
{
	struct collection room;

	if (event_narrow(&event, stretch->since_ns, stretch->until_ns, &room) &&
	    !(event.type == EVENT_TOTALS && stretch->cuts))
		selector->output.accept(selector->output.self, event);
}

static void select_event(void *self, struct event event)
{
	struct selector *selector = self;

	if (event.type == EVENT_PROCESS) {
		select_process(selector, event.process);
		return;
	}

	const struct stretch *stretch =
		event_process(event) ? &selector->by_id.items[event_process(event)] : NULL;
	if (stretch && !stretch->selected)
		return;
	if (stretch && narrows_time(selector->selection))
		select_by_time(selector, stretch, event);
	else
		selector->output.accept(selector->output.self, event);
}

static bool wants_time(void *self, struct time_range time)
{
	const struct selector *selector = self;

	return selector->met_time && time.start_ns <= selector->wanted.end_ns &&
	       time.end_ns >= selector->wanted.start_ns;
}

struct time_filter selector_time_filter(struct selector *selector)
{
	return (struct time_filter){ narrows_time(selector->selection) ? wants_time : NULL,
				     selector };
}

struct sink selector_sink(struct selector *selector)
{
	return (struct sink){ .accept = select_event, .self = selector };
}

static struct error *no_such_pid(const struct selector *selector)
{
	CLEANUP_FREE char *list = NULL;
	size_t size, named = 0;
	FILE *out = must(open_memstream(&list, &size));

	ARRAY_FOR_EACH(stretch, selector->by_id)
		if (stretch->seen && measured(stretch->pid) && named++ < MOST_PIDS_NAMED)
			fprintf(out, "%s%" PRId64, named > 1 ? ", " : "", stretch->pid);
	fclose(out);
	if (!named)
		return error_new("--pid matches nothing: the input names no process ids");
	return error_new("--pid matches nothing: the input has %s%s", list,
			 named > MOST_PIDS_NAMED ? " and more" : "");
}

struct error *selector_finish(const struct selector *selector)
{
	if (!selector->by_id.count)
		return NULL;
	if (!selector->met_pid)
		return no_such_pid(selector);
	if (selector->lacks_times)
		return error_new("--since and --until need times, and the input has none");
	if (selector->lacks_clock)
		return error_new(
			"the input has no time of day; give --since and --until as offsets, "
			"such as 90s");
	if (!selector->met_time)
		return error_new(
			"nothing ran between --since and --until: the input covers the offsets "
			"%.3fs to %.3fs, and a time of day is taken as local time",
			(double)selector->earliest_ns / NS_PER_S,
			(double)selector->latest_ns / NS_PER_S);
	return NULL;
}
