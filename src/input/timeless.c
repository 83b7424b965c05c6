#include "input/timeless.h"

/* Each run numbers its collections from 1. */
static int64_t collection_id(struct timeless *timeless, int64_t id)
{
	if (id <= 0)
		return id;
	timeless->highest_id = measure_max(timeless->highest_id, timeless->ids_before + id);
	return timeless->ids_before + id;
}

static void clear_process(struct timeless *timeless, struct process *process)
{
	process->start_ns = process->end_ns = process->epoch_ns = UNMEASURED;
	process->pid = process->missed_collections = UNMEASURED;
	process->account = account_unmeasured();
	timeless->capabilities |= process->capabilities & ~SEES_STOPS;
	process->capabilities = timeless->capabilities;
}

static void accept(void *self, struct event event)
{
	struct timeless *timeless = self;
	int64_t run = event_process(event);
	union any_event copy;

	if (!run) {
		timeless->output.accept(timeless->output.self, event);
		return;
	}
	if (run > timeless->latest_run) {
		timeless->latest_run = run;
		timeless->ids_before = timeless->highest_id;
	}
	timeless->process = timeless->process ?: run;
	event = event_with_process(event, timeless->process, &copy);
	if (event.type == EVENT_PROCESS) {
		clear_process(timeless, &copy.process);
	} else if (event.type == EVENT_PAUSE) {
		copy.pause.start_ns = UNMEASURED;
		copy.pause.collection = collection_id(timeless, copy.pause.collection);
	} else if (event.type == EVENT_COLLECTION) {
		copy.collection.start_ns = copy.collection.end_ns = UNMEASURED;
		copy.collection.id = collection_id(timeless, copy.collection.id);
	} else {
		return; /* Spans, totals and notes are about runs, which are not real here. */
	}
	timeless->output.accept(timeless->output.self, event);
}

struct sink timeless_sink(struct timeless *timeless)
{
	return (struct sink){ accept, timeless };
}
