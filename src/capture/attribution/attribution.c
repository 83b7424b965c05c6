#include "capture/attribution/attribution.h"

#include <stdlib.h>

#include "capture/attribution/gc_charges.h"

struct attributed {
	struct gc_charges charges;
	struct live_samples live;
	int64_t partial_collection; /* The id of the latest that marked only part of the heap. */
	int checkpoints_since_end; /* 0 while it runs. */
};

struct attribution {
	struct sink output;
	ARRAY(struct attributed *) by_process; /* NULL once it is finished. */
};

struct attribution *attribution_create(struct sink output)
{
	struct attribution *attribution = must_calloc(1, sizeof(*attribution));

	attribution->output = output;
	return attribution;
}

static void release(struct attributed *process)
{
	if (!process)
		return;
	gc_charges_deinit(&process->charges);
	live_samples_deinit(&process->live);
	free(process);
}

struct sink attribution_destroy(struct attribution *attribution)
{
	struct sink output = attribution->output;

	ARRAY_FOR_EACH(process, attribution->by_process)
		release(*process);
	free(attribution->by_process.items);
	free(attribution);
	return output;
}

static struct attributed *find(const struct attribution *attribution, int64_t process)
{
	return attribution && (size_t)process < attribution->by_process.count
		       ? attribution->by_process.items[process]
		       : NULL;
}

struct live_samples *attribution_live_samples(struct attribution *attribution, int64_t process)
{
	struct attributed *found = find(attribution, process);

	return found ? &found->live : NULL;
}

static void take_process(struct attribution *attribution, const struct process *process)
{
	struct attributed **own = ARRAY_AT(attribution->by_process, (size_t)process->id);

	if (!*own) {
		*own = must_calloc(1, sizeof(**own));
		(*own)->charges.sink = attribution->output;
		(*own)->charges.process = process->id;
	}
	(*own)->charges.runtime = runtime_of(process);
	(*own)->checkpoints_since_end = process->ending ? 1 : 0;
}

static void take_pause(struct attributed *process, const struct pause *pause)
{
	const char *partial = process->charges.runtime->partial_major_pause;

	if (partial && pause->name && strstr(pause->name, partial))
		process->partial_collection = pause->collection;
}

static void take_collection(struct attributed *process, const struct collection *collection)
{
	gc_charges_add_collection(&process->charges, collection);
	if (collection->kind == GC_KIND_MAJOR && collection->extent == EXTENT_WHOLE &&
	    collection->id != process->partial_collection)
		live_samples_add_major(&process->live, (struct time_range){ collection->start_ns,
									    collection->end_ns });
}

static void take_event(void *self, struct event event)
{
	struct attribution *attribution = self;
	struct attributed *process = find(attribution, event_process(event));

	if (event.type == EVENT_PROCESS) {
		take_process(attribution, event.process);
		if (process)
			process->charges.keeps_ages = event.process->capabilities & SEES_REQUESTS;
	} else if (process && event.type == EVENT_PAUSE) {
		take_pause(process, event.pause);
	} else if (process && event.type == EVENT_SAMPLE) {
		enum weight_type type = event.sample->weight_type;

		if (type == WEIGHT_TYPE_GC || type == WEIGHT_TYPE_OBJECTS ||
		    type == WEIGHT_TYPE_BYTES)
			gc_charges_add_sample(&process->charges, event.sample);
		if (type == WEIGHT_TYPE_GC)
			return;
	}
	attribution->output.accept(attribution->output.self, event);
	if (process && event.type == EVENT_COLLECTION)
		take_collection(process, event.collection);
}

struct sink attribution_sink(struct attribution *attribution)
{
	return (struct sink){ .accept = take_event, .self = attribution };
}

void attribution_visit_stacks(const struct attribution *attribution, struct id_visitor in_use)
{
	ARRAY_FOR_EACH(process, attribution->by_process) {
		if (!*process)
			continue;
		gc_charges_visit_stacks(&(*process)->charges, in_use);
		live_samples_visit_stacks(&(*process)->live, (*process)->charges.process, in_use);
	}
}

static void finish_process(struct attributed **process)
{
	struct gc_charges *charges = &(*process)->charges;

	gc_charges_finish(charges);
	live_samples_send(&(*process)->live, charges->sink, charges->process, UNMEASURED);
	release(TAKE(*process));
}

void attribution_checkpoint(struct attribution *attribution, int64_t now_ns)
{
	ARRAY_FOR_EACH(item, attribution->by_process) {
		struct attributed *process = *item;

		if (!process)
			continue;
		gc_charges_checkpoint(&process->charges);
		live_samples_send(&process->live, attribution->output, process->charges.process,
				  now_ns);
		/* A process's log can end a moment before its ring does. */
		if (process->checkpoints_since_end && process->checkpoints_since_end++ > 1)
			finish_process(item);
	}
}

void attribution_finish(struct attribution *attribution)
{
	ARRAY_FOR_EACH(process, attribution->by_process)
		if (*process)
			finish_process(process);
}
