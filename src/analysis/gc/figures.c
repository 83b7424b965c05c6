#include "analysis/gc/figures.h"

#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "runtimes/runtime.h"

/* A file can name any number of causes; those past this many are added up as one. */
#define MOST_CAUSES 64

void figures_init(struct figures *figures)
{
	*figures = (struct figures){
		.process = process_new(0),
		.elapsed_ns = UNMEASURED,
		.least_elapsed_ns = UNMEASURED,
		.paused_within_ns = UNMEASURED,
		.stopped = { UNMEASURED, UNMEASURED, UNMEASURED },
		.percentiles = { UNMEASURED, UNMEASURED, UNMEASURED },
		.compactions = UNMEASURED,
		.allocated_objects = UNMEASURED,
		.objects_per_second = NAN,
		.first_heap_slots = UNMEASURED,
		.last_heap_slots = UNMEASURED,
		.peak_heap_bytes = UNMEASURED,
		.last_live_slots = UNMEASURED,
		.first_used_bytes = UNMEASURED,
		.last_used_bytes = UNMEASURED,
	};
	safepoint_figures_init(&figures->safepoints);
	figures->all = figures->global = figures->compacting = gc_sum_unmeasured();
	for (size_t k = 0; k < GC_KIND_COUNT; k++) {
		figures->kinds[k] = figures->all;
		figures->work[k] = GC_WORK_NONE;
		figures->kind_percentiles[k] = figures->percentiles;
	}
}

static void long_pause_deinit(struct long_pause *entry)
{
	free(entry->cause);
	free(entry->name);
}

void figures_deinit(struct figures *figures)
{
	process_deinit(&figures->process);
	ractor_table_deinit(&figures->ractors);
	safepoint_figures_deinit(&figures->safepoints);
	strings_clear(&figures->settings);
	memory_history_deinit(&figures->memory);
	ARRAY_FOR_EACH(cause, figures->causes)
		free(cause->cause);
	free(figures->causes.items);
	ARRAY_FOR_EACH(entry, figures->longest)
		long_pause_deinit(entry);
	free(figures->longest.items);
}

void figures_add_setting(struct figures *figures, const char *setting)
{
	if (figures->settings.count < MOST_SETTINGS &&
	    strings_find(&figures->settings, setting) == figures->settings.count)
		strings_add(&figures->settings, setting);
}

static bool is_among_longest(const struct figures *figures, int64_t wall_ns)
{
	return figures->longest.count < LONGEST_PAUSE_COUNT ||
	       wall_ns > figures->longest.items[LONGEST_PAUSE_COUNT - 1].pause.paused.wall_ns;
}

void figures_offer_long_pause(struct figures *figures, struct long_pause entry)
{
	if (!is_among_longest(figures, entry.pause.paused.wall_ns))
		return;
	if (figures->longest.count == LONGEST_PAUSE_COUNT)
		long_pause_deinit(&figures->longest.items[--figures->longest.count]);

	struct long_pause *place = ARRAY_PUSH(figures->longest);
	for (; place > figures->longest.items &&
	       place[-1].pause.paused.wall_ns < entry.pause.paused.wall_ns;
	     place--)
		*place = place[-1];
	*place = entry;
	place->cause = must_strdup(entry.cause);
	place->pause.name = place->name = must_strdup(entry.pause.name);
}

void figures_add_pause(struct figures *figures, const struct pause *pause)
{
	size_t bucket = 0;

	gc_sum_add_pause(&figures->all, pause);
	gc_sum_add_pause(&figures->kinds[pause->kind], pause);
	if (!pause->paused.wall_ns) {
		figures->rounded_to_zero++;
		return;
	}
	for (int64_t bound_ns = 10 * NS_PER_US;
	     bucket < HISTOGRAM_BUCKETS - 1 && pause->paused.wall_ns >= bound_ns; bound_ns *= 10)
		bucket++;
	figures->histogram[bucket]++;
	figures_offer_long_pause(figures,
				 (struct long_pause){ .pause = *pause,
						      .pid = figures->process.pid,
						      .epoch_ns = figures->process.epoch_ns,
						      .number = UNMEASURED });
}

static struct cause_figures *find_cause(struct figures *figures, enum gc_kind kind,
					const char *name)
{
	ARRAY_FOR_EACH(cause, figures->causes)
		if (cause->kind == kind && text_equal(cause->cause, name))
			return cause;
	return NULL;
}

void figures_add_cause(struct figures *figures, enum gc_kind kind, const char *name,
		       int64_t collections, int64_t paused_ns)
{
	struct cause_figures *found = find_cause(figures, kind, name);

	if (!found && figures->causes.count >= MOST_CAUSES) {
		name = "other";
		found = find_cause(figures, kind, name);
	}
	if (!found) {
		found = ARRAY_PUSH(figures->causes);
		*found = (struct cause_figures){ kind, must_strdup(name), 0, UNMEASURED };
	}
	found->collections += collections;
	measure_add(&found->paused_ns, paused_ns);
}

static void follow_heap(struct figures *figures, const struct collection *collection)
{
	measure_add(&figures->allocated_objects, collection->allocated_objects);
	figures->peak_heap_bytes = measure_max(figures->peak_heap_bytes, collection->heap_bytes);
	if (!measured(figures->first_heap_slots))
		figures->first_heap_slots = collection->heap_slots;
	if (measured(collection->heap_slots))
		figures->last_heap_slots = collection->heap_slots;
	if (measured(collection->live_slots_after))
		figures->last_live_slots = collection->live_slots_after;
	if (!measured(figures->first_used_bytes))
		figures->first_used_bytes = collection->used_after_bytes;
	if (measured(collection->used_after_bytes))
		figures->last_used_bytes = collection->used_after_bytes;
}

static void name_long_pauses(struct figures *figures, const struct collection *collection,
			     const char *cause)
{
	/* Most collections are shorter, with all their pauses, than any pause on the list. */
	if (collection->extent == EXTENT_WHOLE && measured(collection->paused.wall_ns) &&
	    !is_among_longest(figures, collection->paused.wall_ns + 1))
		return;
	ARRAY_FOR_EACH(entry, figures->longest) {
		if (entry->pause.collection == collection->id && !entry->cause) {
			entry->number = collection->number;
			entry->cause = must_strdup(cause);
		}
	}
}

void figures_add_collection(struct figures *figures, const struct collection *collection)
{
	const char *cause = runtime_main_cause(runtime_of(&figures->process), collection);

	name_long_pauses(figures, collection, cause);
	if (collection->extent == EXTENT_UNDER_WAY) {
		figures->under_way++;
		return;
	}
	figures->unfinished += collection->extent == EXTENT_UNFINISHED;
	gc_sum_add_collection(&figures->all, collection);
	gc_sum_add_collection(&figures->kinds[collection->kind], collection);
	gc_work_add_collection(&figures->work[collection->kind], collection);
	figures_add_cause(figures, collection->kind, cause, 1, collection->paused.wall_ns);
	measure_add(&figures->compactions, collection->compacted);
	if (collection->scope == GC_SCOPE_GLOBAL)
		gc_sum_add_whole_collection(&figures->global, collection);
	if (collection->compacted == 1 && measured(collection->sweep.wall_ns))
		gc_sum_add_whole_collection(&figures->compacting, collection);
	if (collection_is_of_main_heap(collection))
		follow_heap(figures, collection);
}

void span_figures_add(struct span_figures *total, struct span_figures part)
{
	total->count += part.count;
	measure_add(&total->total_ns, part.total_ns);
	total->max_ns = measure_max(total->max_ns, part.max_ns);
}

static void add_concurrent_piece(struct figures *figures, const struct span *span)
{
	bool resumed = span->type == SPAN_CONCURRENT_RESUMED && figures->concurrent.count;

	if (!resumed)
		figures->latest_phase_ns = 0;
	measure_add(&figures->latest_phase_ns, span->wall_ns);
	span_figures_add(&figures->concurrent, (struct span_figures){ !resumed, span->wall_ns,
								      figures->latest_phase_ns });
}

void figures_add_span(struct figures *figures, const struct span *span)
{
	if (span->type == SPAN_CONCURRENT || span->type == SPAN_CONCURRENT_RESUMED)
		add_concurrent_piece(figures, span);
	else if (span->type == SPAN_STALL)
		span_figures_add(&figures->stalls,
				 (struct span_figures){ 1, span->wall_ns, span->wall_ns });
	else
		safepoint_figures_add(&figures->safepoints, span);
}

static void prefer(int64_t *ours, int64_t theirs)
{
	if (measured(theirs))
		*ours = theirs;
}

static void kind_prefer(struct gc_sum *kind, const struct totals *totals)
{
	if (totals->kind != GC_KIND_SYNC)
		prefer(&kind->collections, totals->count);
	prefer(&kind->pauses, totals->count);
	prefer(&kind->paused.wall_ns, totals->paused.wall_ns);
	prefer(&kind->paused.cpu_ns, totals->paused.cpu_ns);
	prefer(&kind->max_ns, totals->max_ns);
	prefer(&kind->resolution_ns, totals->resolution_ns);
}

void figures_prefer_totals(struct figures *figures, const struct totals *totals)
{
	const struct gc_sum *syncs = &figures->kinds[GC_KIND_SYNC];
	struct totals all = totals[GC_KIND_UNKNOWN];

	for (size_t k = GC_KIND_MINOR; k < GC_KIND_COUNT; k++)
		if (totals[k].process)
			kind_prefer(&figures->kinds[k], &totals[k]);
	if (!all.process)
		return;
	/* Without a split by kind, the rows' own would not add up to the total. */
	if (!totals[GC_KIND_MINOR].process && !totals[GC_KIND_MAJOR].process &&
	    figures->kinds[GC_KIND_UNKNOWN].pauses > 0)
		kind_prefer(&figures->kinds[GC_KIND_UNKNOWN], &all);
	kind_prefer(&figures->all, &all);
	if (measured(all.count))
		measure_add(&figures->all.pauses, syncs->pauses);
	if (measured(all.paused.wall_ns))
		measure_add(&figures->all.paused.wall_ns, syncs->paused.wall_ns);
	if (measured(all.max_ns))
		figures->all.max_ns = measure_max(all.max_ns, syncs->max_ns);
}

static int by_cost(const void *left, const void *right)
{
	const struct cause_figures *a = left, *b = right;

	return (a->paused_ns < b->paused_ns) - (a->paused_ns > b->paused_ns);
}

void figures_rank(struct figures *figures)
{
	safepoint_figures_rank(&figures->safepoints);
	if (figures->causes.count)
		qsort(figures->causes.items, figures->causes.count, sizeof(struct cause_figures),
		      by_cost);
}

static void forget_zero_counts(struct gc_sum *kind)
{
	int64_t collections = kind->collections ?: UNMEASURED;

	if (!kind->pauses)
		*kind = gc_sum_unmeasured();
	kind->collections = collections;
}

void figures_withhold_hidden(struct figures *figures)
{
	/* Probes do not time a global collection's marking, so a mean over all would be too low. */
	if (figures->global.collections > 0 && !measured(figures->global.mark.wall_ns))
		figures->all.counted_mark_ns = figures->kinds[GC_KIND_UNKNOWN].counted_mark_ns =
			UNMEASURED;
	if (!(figures->process.capabilities & HIDES_COLLECTIONS))
		return;
	if (!figures->all.pauses)
		figures->paused_within_ns = UNMEASURED;
	forget_zero_counts(&figures->all);
	for (size_t k = 0; k < GC_KIND_COUNT; k++)
		forget_zero_counts(&figures->kinds[k]);
	figures->process.missed_collections = figures->process.missed_collections ?: UNMEASURED;
	figures->compactions = figures->compactions ?: UNMEASURED;
}

static double share_of_elapsed(const struct figures *figures, int64_t ns)
{
	if (figures->elapsed_ns <= 0 || !measured(ns) ||
	    figures->process.capabilities & (HIDES_COLLECTIONS | HAS_LOCAL_HEAPS) ||
	    (!ns && figures_are_incomplete(figures)))
		return NAN;
	return (double)ns / (double)figures->elapsed_ns;
}

double figures_share(const struct figures *figures)
{
	return share_of_elapsed(figures, figures->paused_within_ns);
}

double figures_stopped_share(const struct figures *figures)
{
	double share = share_of_elapsed(figures, figures->stopped.within_ns);

	/* The elapsed time comes from rounded stamps. */
	return share > 1 ? 1 : share;
}

bool figures_stops_dominate(const struct figures *figures)
{
	int64_t paused_ns = measure_max(figures->paused_within_ns, 0);
	int64_t beyond_ns = figures->stopped.within_ns - paused_ns;

	return beyond_ns > paused_ns / 2 &&
	       beyond_ns >= measure_max(figures->elapsed_ns / 100, 10 * NS_PER_MS);
}

double account_productivity(const struct account *account, bool on_wall)
{
	int64_t mutator_ns = on_wall ? account->mutator.wall_ns : account->mutator.cpu_ns;
	int64_t total_ns = on_wall ? account->total.wall_ns : account->total.cpu_ns;

	return measured(mutator_ns) && total_ns > 0 ? (double)mutator_ns / (double)total_ns : NAN;
}

bool figures_are_incomplete(const struct figures *figures)
{
	return figures->process.missed_collections > 0 || figures->process.dropped_events > 0 ||
	       figures->process.capabilities & HIDES_COLLECTIONS;
}
