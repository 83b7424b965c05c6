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
	struct process *kept = ARRAY_AT(events->processes, (size_t)process->id - 1);

	process_deinit(kept);
	*kept = process_copy(process);
	if (!events->description)
		events->description = must_strdup(process->description);
	events->slowed_by_hooks |= process_is_slowed_by_hooks(process);
}

static const char *keep_cause(struct iteration_gc *events, const char *cause)
{
	if (!cause)
		return NULL;

	size_t index = strings_find(&events->causes, cause);
	if (index == events->causes.count)
		strings_add(&events->causes, cause);
	return events->causes.items[index];
}

static void take_collection(struct iteration_gc *events, const struct collection *collection)
{
	struct collection *kept = ARRAY_PUSH(events->collections);

	*kept = *collection;
	kept->cause = keep_cause(events, collection->cause);
	kept->major_cause = keep_cause(events, collection->major_cause);
}

static void take_event(void *self, struct event event)
{
	struct iteration_gc *events = self;

	switch (event.type) {
	case EVENT_PROCESS:
		take_process(events, event.process);
		break;
	case EVENT_TOTALS:
		events->totals[event.totals->kind] = *event.totals;
		break;
	case EVENT_PAUSE:
		*ARRAY_PUSH(events->pauses) = *event.pause;
		break;
	case EVENT_COLLECTION:
		if (event.collection->extent != EXTENT_UNDER_WAY)
			take_collection(events, event.collection);
		break;
	case EVENT_SPAN:
		if (event.span->type == SPAN_GC_SAFEPOINT ||
		    event.span->type == SPAN_OTHER_SAFEPOINT)
			*ARRAY_PUSH(events->safepoints) = *event.span;
		break;
	case EVENT_NOTE:
		if (!event.note->process && events->notes.count < MOST_NOTES)
			strings_add(&events->notes, event.note->text);
		break;
	case EVENT_COLLECTION_SO_FAR:
	case EVENT_COUNTER:
	case EVENT_REQUEST:
	case EVENT_FRAME:
	case EVENT_STACK:
	case EVENT_SAMPLE:
	case EVENT_SOURCE_TEXT:
		break;
	}
}

struct sink iteration_gc_sink(struct iteration_gc *events)
{
	return (struct sink){ .accept = take_event, .self = events };
}

void iteration_gc_deinit(struct iteration_gc *events)
{
	ARRAY_FOR_EACH(process, events->processes)
		process_deinit(process);
	free(events->processes.items);
	free(events->pauses.items);
	free(events->collections.items);
	free(events->safepoints.items);
	free(events->description);
	strings_clear(&events->notes);
	strings_clear(&events->causes);
}

static bool is_of(const struct iteration_gc *events, int64_t process, int64_t pid)
{
	return !pid || events->processes.items[process - 1].pid == pid;
}

static int compare_with_span(const void *time, const void *item)
{
	const struct iteration_span *span = item;
	int64_t ns = *(const int64_t *)time;

	return (ns >= span->end_ns) - (ns < span->start_ns);
}

bool measured_scope_has(struct measured_scope scope, int64_t pid, int64_t ns)
{
	if (!scope.pid)
		return true;
	return pid == scope.pid && scope.span_count &&
	       bsearch(&ns, scope.spans, scope.span_count, sizeof(*scope.spans), compare_with_span);
}

/* NULL if the time falls between iterations. */
static struct iteration *iteration_at(struct run *run, const struct iteration_span *spans,
				      int64_t ns)
{
	if (run->whole_process)
		return run->iterations.items;

	const struct iteration_span *span =
		bsearch(&ns, spans, run->iterations.count, sizeof(*spans), compare_with_span);
	return span ? &run->iterations.items[span - spans] : NULL;
}

struct iteration_sums {
	struct gc_sum pauses;
	struct gc_sum collections, kinds[GC_KIND_COUNT];
};

/* A merge, so that a time which one pause lacks is unknown for its whole iteration. */
static void add_pause(struct iteration_sums *sums, const struct pause *pause)
{
	struct gc_sum one = gc_sum_unmeasured();

	gc_sum_add_pause(&one, pause);
	gc_sum_merge(&sums->pauses, &one);
}

static void put_sums(double *values, const struct iteration_sums *sums, int64_t capabilities)
{
	const struct gc_sum *pauses = &sums->pauses;
	struct cost longest = pauses->paused;

	if (longest.wall_ns > 0)
		longest.wall_ns = pauses->max_ns;
	if (longest.cpu_ns > 0)
		longest.cpu_ns = pauses->max_cpu_ns;
	fields_put_cost(values, FIELD_PAUSE_MS, pauses->paused);
	fields_put_cost(values, FIELD_MARK_MS, pauses->mark);
	fields_put_cost(values, FIELD_SWEEP_MS, pauses->sweep);
	fields_put_cost(values, FIELD_LONGEST_PAUSE_MS, longest);
	if (capabilities & SEES_COLLECTIONS)
		values[FIELD_COLLECTIONS] = (double)sums->collections.collections;
	if (capabilities & SEES_KINDS) {
		values[FIELD_MINORS] = (double)sums->kinds[GC_KIND_MINOR].collections;
		values[FIELD_MAJORS] = (double)sums->kinds[GC_KIND_MAJOR].collections;
	}
}

static void add_collection(struct run *run, size_t iteration, struct iteration_sums *sums,
			   const struct collection *collection)
{
	struct timed_collection *timed = ARRAY_PUSH(run->collections);
	bool whole = collection->extent == EXTENT_WHOLE;
	bool marked = whole || measured(collection->live_slots_after);
	struct gc_work work = GC_WORK_NONE;

	gc_sum_add_collection(&sums->collections, collection);
	gc_sum_add_collection(&sums->kinds[collection->kind], collection);
	timed->iteration = iteration;
	timed->kind = collection->kind;
	gc_work_add_collection(&work, collection);
	timed_collection_put_work(timed, &work);
	fields_put_cost(timed->values, FIELD_TIME_MS, COST_UNMEASURED);
	fields_put_cost(timed->values, FIELD_PAUSE_MS,
			whole ? collection->paused : COST_UNMEASURED);
	fields_put_cost(timed->values, FIELD_MARK_MS, marked ? collection->mark : COST_UNMEASURED);
	fields_put_cost(timed->values, FIELD_SWEEP_MS, whole ? collection->sweep : COST_UNMEASURED);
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

	struct account bytes = events->processes.items[0].account;
	for (size_t i = 1; i < events->processes.count; i++) {
		const struct account *more = &events->processes.items[i].account;

		measure_merge(&bytes.allocated_bytes, more->allocated_bytes);
		measure_merge(&bytes.heap_growth_bytes, more->heap_growth_bytes);
		measure_merge(&bytes.copied_bytes, more->copied_bytes);
		bytes.max_residency_bytes =
			measure_max(bytes.max_residency_bytes, more->max_residency_bytes);
	}
	recorded_run_put_bytes(iteration, &bytes);
}

/* A wrapper that started the benchmark's process began before it, and does not count. */
static bool has_children_at_work(const struct iteration_gc *events, int64_t pid,
				 const struct iteration_span *spans, size_t count)
{
	bool after_own = false;

	ARRAY_FOR_EACH(process, events->processes) {
		after_own |= process->pid == pid;
		if (after_own && process->pid != pid &&
		    process->start_ns < spans[count - 1].end_ns &&
		    (!measured(process->end_ns) || process->end_ns > spans[0].start_ns))
			return true;
	}
	return false;
}

/* GHC's log rounds each pause to a millisecond, so its own totals are used instead. */
static void prefer_totals(const struct iteration_gc *events, struct run *run,
			  struct iteration *whole)
{
	CLEANUP(figures_deinit) struct figures figures;
	double *values = whole->values;

	figures_init(&figures);
	if (!events->totals[GC_KIND_UNKNOWN].process)
		return;
	figures_prefer_totals(&figures, events->totals);
	fields_put_cost(values, FIELD_PAUSE_MS, figures.all.paused);
	run->collections.count = 0;
	recorded_run_add_averages(run, &figures);
}

/* Whether the stopped time is far above the pause time, by the same rule as in a report. */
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

static void assign_to_iterations(const struct iteration_gc *events, int64_t pid,
				 const struct iteration_span *spans, int64_t capabilities,
				 struct run *run)
{
	CLEANUP_FREE struct iteration_sums *sums =
		must_calloc(run->iterations.count, sizeof(*sums));
	struct iteration *iteration, *first = run->iterations.items;

	for (size_t i = 0; i < run->iterations.count; i++) {
		sums[i].pauses = gc_sum_unmeasured();
		gc_sum_settle_zeroes(&sums[i].pauses, capabilities);
	}
	ARRAY_FOR_EACH(pause, events->pauses)
		if (is_of(events, pause->process, pid) &&
		    (iteration = iteration_at(run, spans, pause->start_ns)))
			add_pause(&sums[iteration - first], pause);
	ARRAY_FOR_EACH(collection, events->collections)
		if (is_of(events, collection->process, pid) &&
		    (iteration = iteration_at(run, spans, collection->start_ns)))
			add_collection(run, (size_t)(iteration - first), &sums[iteration - first],
				       collection);
	for (size_t i = 0; i < run->iterations.count; i++)
		put_sums(first[i].values, &sums[i], capabilities);
}

static bool has_global_pause(const struct iteration_gc *events, int64_t pid,
			     const struct iteration_span *spans, struct run *run)
{
	ARRAY_FOR_EACH(pause, events->pauses)
		if (pause->scope == GC_SCOPE_GLOBAL && is_of(events, pause->process, pid) &&
		    iteration_at(run, spans, pause->start_ns))
			return true;
	return false;
}

unsigned iteration_gc_apply(const struct iteration_gc *events, int64_t pid,
			    const struct iteration_span *spans, struct run *run)
{
	int64_t capabilities = -1;
	unsigned gaps = 0;
	struct iteration *first = run->iterations.items;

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

	assign_to_iterations(events, pid, spans, capabilities, run);
	/* A server's workers pause side by side, and its totals would hold start-up too. */
	if (!run->is_server) {
		prefer_totals(events, run, first);
		ARRAY_FOR_EACH(each, run->iterations)
			iteration_derive(each);
	}
	if (run->whole_process)
		finish_whole_process(events, first);
	else if (has_children_at_work(events, pid, spans, run->iterations.count))
		gaps |= GAP_CHILDREN;
	/*
	 * Only a global pause has a hidden wait. The harness forces one, but after the last
	 * iteration.
	 */
	if (capabilities & HAS_LOCAL_HEAPS && !has_global_pause(events, pid, spans, run))
		gaps &= ~(unsigned)GAP_HIDDEN_WAITS;
	if (stops_dominate(events, pid, spans, run))
		gaps |= GAP_LONG_SAFEPOINTS;
	return gaps;
}
