/*
 * From Ruby 4.1, two probes enclose each pause and say whether it starts a collection. The first
 * fires before the other Ractors are stopped. The phases' probes fire for each step inside, but a
 * global collection has no mark probes.
 *
 * An older Ruby fires the mark probes once a collection, so each mark starts one, and the sweeps
 * that follow belong to it. Before 3.3 the first sweep step runs between the mark probes: it is
 * part of that pause, and counts in both phases, as it does for any script on these probes.
 */
#include "capture/ruby/probes/pairing.h"

#include <stdlib.h>

static struct open_phases none_open(const struct probe_pairing *pairing, uint32_t thread)
{
	return (struct open_phases){ .thread = thread,
				     .mark_since_ns = UNMEASURED,
				     .sweep_since_ns = UNMEASURED,
				     .pause = pause_new(pairing->process) };
}

static struct open_phases *phases_of(struct probe_pairing *pairing, uint32_t thread)
{
	ARRAY_FOR_EACH(phases, pairing->threads)
		if (phases->thread == thread)
			return phases;

	struct open_phases *phases = ARRAY_PUSH(pairing->threads);
	*phases = none_open(pairing, thread);
	return phases;
}

static void send_collection(const struct probe_pairing *pairing, enum event_type type, bool whole)
{
	struct collection collection = pairing->collection;

	if (!whole && collection.extent == EXTENT_WHOLE)
		collection.extent = EXTENT_UNFINISHED;
	if (collection.id)
		sink_send(pairing->sink, type, &collection);
}

static void add_pause(struct probe_pairing *pairing, struct pause *pause, bool starts)
{
	struct collection *collection = &pairing->collection;

	if (starts || !collection->id) {
		send_collection(pairing, EVENT_COLLECTION, true);
		*collection = collection_new(pairing->process, collection->id + 1);
		collection->start_ns = pause->start_ns;
		collection->extent = starts ? EXTENT_WHOLE : EXTENT_UNDER_WAY;
		collection->scope = pause->scope;
	}
	collection->end_ns = pause->start_ns + pause->paused.wall_ns;
	collection->pause_count++;
	cost_add(&collection->paused, pause->paused);
	cost_add(&collection->mark, pause->mark);
	cost_add(&collection->sweep, pause->sweep);
	pause->collection = collection->id;
	sink_send(pairing->sink, EVENT_PAUSE, pause);
}

static void end_phase(struct probe_pairing *pairing, struct open_phases *phases, bool marks,
		      int64_t ns)
{
	int64_t *since_ns = marks ? &phases->mark_since_ns : &phases->sweep_since_ns;
	struct pause pause = pause_new(pairing->process);

	pause.thread = phases->thread;
	pause.start_ns = *since_ns;
	pause.paused.wall_ns = measure_difference(ns, *since_ns);
	*since_ns = UNMEASURED;
	if (!measured(pause.paused.wall_ns))
		return;
	if (!marks && measured(phases->mark_since_ns)) {
		phases->nested_sweep_ns += pause.paused.wall_ns;
		return;
	}
	pause.mark.wall_ns = marks ? pause.paused.wall_ns : 0;
	pause.sweep.wall_ns = marks ? phases->nested_sweep_ns : pause.paused.wall_ns;
	pairing->nested_sweep_ns += marks ? phases->nested_sweep_ns : 0;
	add_pause(pairing, &pause, marks);
}

static void add_phase_probe(struct probe_pairing *pairing, struct open_phases *phases,
			    enum probe probe, int64_t ns)
{
	if (probe == PROBE_MARK_BEGIN) {
		*phases = none_open(pairing, phases->thread);
		phases->mark_since_ns = ns;
	} else if (probe == PROBE_SWEEP_BEGIN) {
		phases->sweep_since_ns = ns;
	} else {
		end_phase(pairing, phases, probe == PROBE_MARK_END, ns);
	}
}

static void begin_pause(struct probe_pairing *pairing, struct open_phases *phases,
			enum pause_reason reason, int64_t ns)
{
	struct pause *pause = &phases->pause;

	*phases = none_open(pairing, phases->thread);
	phases->reason = reason;
	pause->thread = phases->thread;
	pause->start_ns = ns;
	pause->scope = reason == REASON_GLOBAL ? GC_SCOPE_GLOBAL : GC_SCOPE_LOCAL;
	pause->mark.wall_ns = reason == REASON_GLOBAL ? UNMEASURED : 0;
	pause->sweep.wall_ns = 0;
	/* Only the threads of different Ractors can be in the collector at once. */
	pairing->saw_ractors |= reason == REASON_GLOBAL || pairing->threads.count > 1;
}

static void add_probe_of_pause(struct probe_pairing *pairing, struct open_phases *phases,
			       enum probe probe, int64_t ns)
{
	struct pause *pause = &phases->pause;

	if (probe == PROBE_MARK_BEGIN) {
		phases->mark_since_ns = ns;
	} else if (probe == PROBE_SWEEP_BEGIN) {
		phases->sweep_since_ns = ns;
	} else if (probe == PROBE_MARK_END) {
		measure_add(&pause->mark.wall_ns, measure_difference(ns, phases->mark_since_ns));
		phases->mark_since_ns = UNMEASURED;
	} else if (probe == PROBE_SWEEP_END) {
		measure_add(&pause->sweep.wall_ns, measure_difference(ns, phases->sweep_since_ns));
		phases->sweep_since_ns = UNMEASURED;
	} else {
		pause->paused.wall_ns = measure_difference(ns, pause->start_ns);
		if (phases->reason != REASON_FINALIZER && measured(pause->paused.wall_ns))
			add_pause(pairing, pause,
				  phases->reason == REASON_START ||
					  phases->reason == REASON_GLOBAL);
		*phases = none_open(pairing, phases->thread);
	}
}

void probe_pairing_add(struct probe_pairing *pairing, const struct probe_event *event, int64_t ns)
{
	/* After dropped events, forget the open phases: their ends may have been lost. */
	if (event->dropped != pairing->dropped)
		pairing->threads.count = 0;
	pairing->dropped = event->dropped;

	struct open_phases *phases = phases_of(pairing, event->thread);
	if (!pairing->has_pause_probes)
		add_phase_probe(pairing, phases, event->probe, ns);
	else if (event->probe == PROBE_ENTER)
		begin_pause(pairing, phases, event->reason, ns);
	else if (measured(phases->pause.start_ns))
		add_probe_of_pause(pairing, phases, event->probe, ns);
	if (!measured(phases->mark_since_ns) && !measured(phases->sweep_since_ns) &&
	    !measured(phases->pause.start_ns))
		*phases = pairing->threads.items[--pairing->threads.count];
}

void probe_pairing_checkpoint(const struct probe_pairing *pairing)
{
	send_collection(pairing, EVENT_COLLECTION_SO_FAR, false);
}

void probe_pairing_finish(struct probe_pairing *pairing)
{
	send_collection(pairing, EVENT_COLLECTION, false);
	free(TAKE(pairing->threads.items));
}
