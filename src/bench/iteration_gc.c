#include "bench/iteration_gc.h"

#include <math.h>
#include <stdlib.h>

#include "compare/gaps.h"
#include "compare/metrics.h"
#include "compare/recorded_run.h"
#include "runtimes/runtime.h"

#define MOST_NOTES 3

static void take_process(struct iteration_gc *events, const struct process *process)
{
	while (events->processes.count < (size_t)process->id)
		*ARRAY_PUSH(events->processes) = process_new(0);
	events->processes.items[process->id - 1] = *process;
	if (!events->description)
		events->description = must_strdup(process->description);
	events->slowed_by_hooks |= process_is_slowed_by_hooks(process);
}

static void take_event(void *self, struct event event)
{
	struct iteration_gc *events = self;

	if (event.type == EVENT_PROCESS)
		take_process(events, event.process);
	else if (event.type == EVENT_TOTALS)
		events->totals[event.totals->kind] = *event.totals;
	else if (event.type == EVENT_PAUSE)
		*ARRAY_PUSH(events->pauses) = *event.pause;
	else if (event.type == EVENT_COLLECTION && event.collection->extent != EXTENT_UNDER_WAY)
		*ARRAY_PUSH(events->collections) = *event.collection;
	else if (event.type == EVENT_SPAN && (event.span->type == SPAN_GC_SAFEPOINT ||
					      event.span->type == SPAN_OTHER_SAFEPOINT))
		*ARRAY_PUSH(events->safepoints) = *event.span;
	else if (event.type == EVENT_NOTE && !event.note->process &&
		 events->notes.count < MOST_NOTES)
		strings_add(&events->notes, event.note->text);
}

struct sink iteration_gc_sink(struct iteration_gc *events)
{
	return (struct sink){ .accept = take_event, .self = events };
}

void iteration_gc_deinit(struct iteration_gc *events)
{
	free(events->processes.items);
	free(events->pauses.items);
	free(events->collections.items);
	free(events->safepoints.items);
	free(events->description);
	strings_clear(&events->notes);
}

static bool is_of(const struct iteration_gc *events, int64_t process, int64_t pid)
{
	return !pid || events->processes.items[process - 1].pid == pid;
}

/* NULL if the time falls between iterations. */
static struct iteration *iteration_at(struct run *run, const struct iteration_span *spans,
				      int64_t ns)
{
	size_t low = 0, high = run->iterations.count;

	if (run->whole_process)
		return run->iterations.items;
	while (low < high) {
		size_t middle = (low + high) / 2;

		if (spans[middle].end_ns <= ns)
			low = middle + 1;
		else
			high = middle;
	}
	return low < run->iterations.count && spans[low].start_ns <= ns
		       ? &run->iterations.items[low]
		       : NULL;
}

static void start_from_zero(struct iteration *iteration, int64_t capabilities)
{
	static const int64_t needs[FIELD_COUNT] = {
		[FIELD_PAUSE_MS] = SEES_PAUSES,
		[FIELD_PAUSE_CPU_MS] = SEES_PAUSES | SEES_CPU,
		[FIELD_MARK_MS] = SEES_PHASES,
		[FIELD_MARK_CPU_MS] = SEES_PHASES | SEES_CPU,
		[FIELD_SWEEP_MS] = SEES_PHASES,
		[FIELD_SWEEP_CPU_MS] = SEES_PHASES | SEES_CPU,
		[FIELD_LONGEST_PAUSE_MS] = SEES_PAUSES,
		[FIELD_LONGEST_PAUSE_CPU_MS] = SEES_PAUSES | SEES_CPU,
		[FIELD_COLLECTIONS] = SEES_COLLECTIONS,
		[FIELD_MINORS] = SEES_KINDS,
		[FIELD_MAJORS] = SEES_KINDS,
	};

	for (size_t f = 0; f < FIELD_COUNT; f++)
		if (needs[f] && (capabilities & needs[f]) == needs[f])
			iteration->values[f] = 0;
}

static void add_cost(double *values, size_t field, struct cost cost)
{
	values[field] += ms_or_nan(cost.wall_ns);
	values[field + CLOCK_KIND_CPU] += ms_or_nan(cost.cpu_ns);
}

/* Unlike fmax, it leaves unknown what is unknown. */
static void keep_longest(double *longest, int64_t ns)
{
	if (!isnan(*longest) && !(ms_or_nan(ns) <= *longest))
		*longest = ms_or_nan(ns);
}

static void add_pause(struct iteration *iteration, const struct pause *pause)
{
	add_cost(iteration->values, FIELD_PAUSE_MS, pause->paused);
	add_cost(iteration->values, FIELD_MARK_MS, pause->mark);
	add_cost(iteration->values, FIELD_SWEEP_MS, pause->sweep);
	keep_longest(&iteration->values[FIELD_LONGEST_PAUSE_MS], pause->paused.wall_ns);
	keep_longest(&iteration->values[FIELD_LONGEST_PAUSE_CPU_MS], pause->paused.cpu_ns);
}

static void add_collection(struct run *run, struct iteration *iteration,
			   const struct collection *collection)
{
	struct timed_collection *timed = ARRAY_PUSH(run->collections);
	bool whole = collection->extent == EXTENT_WHOLE;
	bool marked = whole || measured(collection->live_slots_after);

	iteration->values[FIELD_COLLECTIONS]++;
	iteration->values[FIELD_MINORS] += collection->kind == GC_KIND_MINOR;
	iteration->values[FIELD_MAJORS] += collection->kind == GC_KIND_MAJOR;
	timed->iteration = (size_t)(iteration - run->iterations.items);
	timed->kind = collection->kind;
	add_cost(timed->values, FIELD_TIME_MS, COST_UNMEASURED);
	add_cost(timed->values, FIELD_PAUSE_MS, whole ? collection->paused : COST_UNMEASURED);
	add_cost(timed->values, FIELD_MARK_MS, marked ? collection->mark : COST_UNMEASURED);
	add_cost(timed->values, FIELD_SWEEP_MS, whole ? collection->sweep : COST_UNMEASURED);
}

/* Pauses that may fall at the same moment cannot be taken from the wall time. */
static bool pauses_overlap_in_time(const struct iteration_gc *events)
{
	ARRAY_FOR_EACH(a, events->processes)
		for (const struct process *b = events->processes.items; b < a; b++)
			if (a->start_ns < b->end_ns && b->start_ns < a->end_ns &&
			    a->account.collections && b->account.collections)
				return true;
	return false;
}

static void finish_whole_process(const struct iteration_gc *events, struct iteration *iteration)
{
	if (pauses_overlap_in_time(events))
		iteration->values[FIELD_WITHOUT_GC_MS] = NAN;
	iteration->values[FIELD_OBJECTS] = 0;
	ARRAY_FOR_EACH(process, events->processes)
		iteration->values[FIELD_OBJECTS] +=
			count_or_nan(process->account.allocated_objects);
}

/* GHC rounds each row to a millisecond, so its own totals stand in. */
static void prefer_totals(const struct iteration_gc *events, struct run *run,
			  struct iteration *whole)
{
	CLEANUP(figures_deinit) struct figures figures;
	double *values = whole->values;

	figures_init(&figures);
	if (!events->totals[GC_KIND_UNKNOWN].process)
		return;
	figures_prefer_totals(&figures, events->totals);
	values[FIELD_PAUSE_MS] = values[FIELD_PAUSE_CPU_MS] = 0;
	add_cost(values, FIELD_PAUSE_MS, figures.all.paused);
	run->collections.count = 0;
	recorded_run_add_averages(run, &figures);
}

/* By the rule with which a report leads with stopped time. */
static bool stops_dominate(const struct iteration_gc *events, int64_t pid,
			   const struct iteration_span *spans, struct run *run)
{
	struct figures figures = { 0 };
	double paused_ms = run_measured_sum(run, FIELD_PAUSE_MS),
	       time_ms = run_measured_sum(run, FIELD_TIME_MS);

	if (isnan(paused_ms + time_ms))
		return false;
	figures.paused_within_ns = (int64_t)(paused_ms * NS_PER_MS);
	figures.elapsed_ns = (int64_t)(time_ms * NS_PER_MS);
	ARRAY_FOR_EACH(safepoint, events->safepoints)
		if (is_of(events, safepoint->process, pid) &&
		    iteration_at(run, spans, safepoint->start_ns))
			measure_add(&figures.stopped.within_ns, safepoint->wall_ns);
	return figures_stops_dominate(&figures);
}

unsigned iteration_gc_apply(const struct iteration_gc *events, int64_t pid,
			    const struct iteration_span *spans, struct run *run)
{
	int64_t capabilities = -1;
	unsigned gaps = 0;
	struct iteration *iteration, *first = run->iterations.items;

	run->slowed_by_hooks = events->slowed_by_hooks;
	if (!run->description)
		run->description = must_strdup(events->description);
	ARRAY_FOR_EACH(process, events->processes) {
		if (pid && process->pid != pid)
			continue;
		gaps |= gaps_of(process);
		capabilities &= process->capabilities;
	}
	if (capabilities == -1)
		return GAP_NO_RUNTIME;
	if (!first)
		return gaps;

	ARRAY_FOR_EACH(each, run->iterations)
		start_from_zero(each, capabilities);
	ARRAY_FOR_EACH(pause, events->pauses)
		if (is_of(events, pause->process, pid) &&
		    (iteration = iteration_at(run, spans, pause->start_ns)))
			add_pause(iteration, pause);
	ARRAY_FOR_EACH(collection, events->collections)
		if (is_of(events, collection->process, pid) &&
		    (iteration = iteration_at(run, spans, collection->start_ns)))
			add_collection(run, iteration, collection);
	prefer_totals(events, run, first);
	ARRAY_FOR_EACH(each, run->iterations)
		iteration_derive(each);
	if (run->whole_process)
		finish_whole_process(events, first);
	if (stops_dominate(events, pid, spans, run))
		gaps |= GAP_LONG_SAFEPOINTS;
	gaps_withhold(gaps, run);
	return gaps;
}
