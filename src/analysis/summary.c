#include "analysis/summary.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/gc/percentile.h"
#include "base/text.h"
#include "model/counter_names.h"

/* Gives back the room that an array does not use. */
#define ARRAY_TRIM(array) \
	((array).items = \
		 trimmed((array).items, (array).count, &(array).capacity, sizeof(*(array).items)))

/* The times at which a process was stopped: its pauses, or its safepoints. */
struct stop_times {
	struct utilisation utilisation;
	int64_t overhang_ns; /* Their time outside the process's start and end. */
	int64_t last_end_ns;
};

struct entry {
	struct figures figures;
	struct stop_times pauses, safepoints;
	struct spill_list durations[GC_KIND_COUNT];
	struct {
		int64_t pauses, max_ns;
	} listed[GC_KIND_COUNT]; /* Of those pauses, whatever the runtime's totals say. */
	ARRAY(struct totals) totals; /* By kind; or empty. */
};

struct summary {
	struct utilisation_windows windows;
	ARRAY(struct entry *) by_id; /* NULL for an id that never came. */
	ARRAY(struct entry *) entries;
	struct notes notes;
	struct spill_file spill;
	struct figures total;
	struct profile *profile;
	struct requests *requests;
};

static const int64_t standard_window_ns[] = { NS_PER_MS, 10 * NS_PER_MS, 100 * NS_PER_MS,
					      NS_PER_S };
const struct utilisation_windows standard_windows = { standard_window_ns,
						      ARRAY_SIZE(standard_window_ns) };

struct summary *summary_create(struct utilisation_windows windows)
{
	struct summary *summary = must_calloc(1, sizeof(*summary));

	summary->windows = windows;
	summary->profile = profile_create();
	summary->requests = requests_create();
	figures_init(&summary->total);
	return summary;
}

void summary_destroy(struct summary *summary)
{
	if (!summary)
		return;
	ARRAY_FOR_EACH(entry, summary->entries) {
		figures_deinit(&(*entry)->figures);
		utilisation_deinit(&(*entry)->pauses.utilisation);
		utilisation_deinit(&(*entry)->safepoints.utilisation);
		for (size_t k = 0; k < GC_KIND_COUNT; k++)
			spill_list_deinit(&(*entry)->durations[k]);
		free((*entry)->totals.items);
		free(*entry);
	}
	notes_deinit(&summary->notes);
	free(summary->entries.items);
	free(summary->by_id.items);
	spill_file_deinit(&summary->spill);
	figures_deinit(&summary->total);
	profile_destroy(summary->profile);
	requests_destroy(summary->requests);
	free(summary);
}

static void *trimmed(void *items, size_t count, size_t *capacity, size_t item_size)
{
	if (!count || count == *capacity)
		return items;
	*capacity = count;
	return must(reallocarray(items, count, item_size));
}

/* Saves memory in logs of thousands of consecutive runs. A trimmed array can still grow again. */
static void trim_entry(struct entry *entry)
{
	ARRAY_TRIM(entry->figures.longest);
	ARRAY_TRIM(entry->figures.causes);
	ARRAY_TRIM(entry->pauses.utilisation.spans);
	ARRAY_TRIM(entry->safepoints.utilisation.spans);
	for (size_t k = 0; k < GC_KIND_COUNT; k++)
		ARRAY_TRIM(entry->durations[k].recent);
	for (enum gauge g = 0; g < GAUGE_COUNT; g++)
		ARRAY_TRIM(entry->figures.memory.gauges[g].lows);
}

static void take_process(struct summary *summary, const struct process *process)
{
	struct entry **entry = ARRAY_AT(summary->by_id, (size_t)process->id);

	if (!*entry) {
		if (summary->entries.count)
			trim_entry(summary->entries.items[summary->entries.count - 1]);
		*entry = must_calloc(1, sizeof(**entry));
		figures_init(&(*entry)->figures);
		(*entry)->pauses = (*entry)->safepoints = (struct stop_times){
			.utilisation = { .windows_ns = summary->windows.ns,
					 .window_count = summary->windows.count,
					 .stamp_error_ns = STAMP_ERROR_NS },
			.last_end_ns = UNMEASURED,
		};
		(*entry)->figures.ractors.blank = (*entry)->pauses.utilisation;
		*ARRAY_PUSH(summary->entries) = *entry;
	}
	process_deinit(&(*entry)->figures.process);
	(*entry)->figures.process = process_copy(process);
}

static void add_stop(struct stop_times *stop_times, const struct process *process, int64_t start_ns,
		     int64_t wall_ns)
{
	int64_t end_ns = start_ns + wall_ns;

	if (!measured(start_ns)) {
		stop_times->utilisation.unknown = true;
		return;
	}
	/* It can straddle an edge of the time that --since and --until select. */
	start_ns = measure_max(start_ns, process->start_ns);
	if (process->ending && measured(process->end_ns))
		end_ns = measure_min(end_ns, process->end_ns);
	measure_add(&stop_times->overhang_ns, wall_ns - measure_max(0, end_ns - start_ns));
	stop_times->last_end_ns = measure_max(stop_times->last_end_ns, measure_checked(end_ns));
	utilisation_add(&stop_times->utilisation, start_ns, end_ns);
}

static void take_span(struct entry *entry, const struct span *span)
{
	if (!measured(span->wall_ns))
		return;
	figures_add_span(&entry->figures, span);
	if (span->type == SPAN_GC_SAFEPOINT || span->type == SPAN_OTHER_SAFEPOINT)
		add_stop(&entry->safepoints, &entry->figures.process, span->start_ns,
			 span->wall_ns);
}

static void take_pause(struct summary *summary, struct entry *entry, const struct pause *pause)
{
	if (!measured(pause->paused.wall_ns))
		return;
	figures_add_pause(&entry->figures, pause);
	spill_append(&summary->spill, &entry->durations[pause->kind], pause->paused.wall_ns);
	add_stop(&entry->pauses, &entry->figures.process, pause->start_ns, pause->paused.wall_ns);
}

static void take_totals(struct entry *entry, const struct totals *totals)
{
	(void)ARRAY_AT(entry->totals, GC_KIND_COUNT - 1);
	entry->totals.items[totals->kind] = *totals;
}

static void take_gauges(struct summary *summary, int64_t process, struct event event)
{
	memory_history_add(&summary->by_id.items[process]->figures.memory, event);
}

static void take_event(void *self, struct event event)
{
	struct summary *summary = self;

	requests_take(summary->requests, event);
	if (event.type != EVENT_PROCESS && event_process(event)) {
		struct figures *figures = &summary->by_id.items[event_process(event)]->figures;

		ractor_table_add(&figures->ractors, &figures->process, event);
	}
	switch (event.type) {
	case EVENT_PROCESS:
		take_process(summary, event.process);
		break;
	case EVENT_PAUSE:
		take_pause(summary, summary->by_id.items[event.pause->process], event.pause);
		break;
	case EVENT_COLLECTION:
		figures_add_collection(&summary->by_id.items[event.collection->process]->figures,
				       event.collection);
		take_gauges(summary, event.collection->process, event);
		break;
	case EVENT_COUNTER:
		take_gauges(summary, event.counter->process, event);
		if (event.counter->text && text_equal(event.counter->name, COUNTER_SETTING))
			figures_add_setting(&summary->by_id.items[event.counter->process]->figures,
					    event.counter->text);
		break;
	case EVENT_SPAN:
		take_span(summary->by_id.items[event.span->process], event.span);
		break;
	case EVENT_TOTALS:
		take_totals(summary->by_id.items[event.totals->process], event.totals);
		break;
	case EVENT_NOTE:
		notes_add(&summary->notes, event.note);
		break;
	case EVENT_FRAME:
	case EVENT_STACK:
	case EVENT_SAMPLE:
	case EVENT_SOURCE_TEXT:
		sink_send(profile_sink(summary->profile), event.type, event.any);
		break;
	case EVENT_REQUEST:
	case EVENT_COLLECTION_SO_FAR:
		break;
	}
}

void summary_set_app(struct summary *summary, const char *folder)
{
	profile_set_app(summary->profile, folder);
}

struct sink summary_sink(struct summary *summary)
{
	return (struct sink){ .accept = take_event, .self = summary };
}

/* The runtime's account also covers the time before the first collection and after the last. */
static void settle_heap(struct figures *figures)
{
	const struct account *account = &figures->process.account;
	int64_t counted_ns = figures->elapsed_ns;

	if (measured(account->allocated_objects)) {
		figures->allocated_objects = account->allocated_objects;
		figures->first_heap_slots = account->first_heap_slots;
		figures->last_heap_slots = account->last_heap_slots;
		counted_ns = measure_difference(account->taken_ns, figures->process.start_ns);
	}
	/* A process that was killed before its first collection never updated its counters. */
	if (!figures->allocated_objects && account->gc_cpu_resolution_ns != 1)
		figures->allocated_objects = figures->last_heap_slots = UNMEASURED;
	if (figures->process.capabilities & HAS_LOCAL_HEAPS)
		figures->allocated_objects = UNMEASURED;
	if (measured(figures->allocated_objects) && counted_ns > 0)
		figures->objects_per_second =
			(double)figures->allocated_objects * NS_PER_S / (double)counted_ns;
}

static bool most_pauses_are_rounded(const struct entry *entry)
{
	int64_t listed = 0;

	for (size_t k = 0; k < GC_KIND_COUNT; k++)
		measure_add(&listed, entry->listed[k].pauses);
	return entry->figures.rounded_to_zero > listed / 2;
}

/* Safepoints cover the pauses, so where there are any, they alone are the stopped time. */
static void settle_stops(struct entry *entry)
{
	struct figures *figures = &entry->figures;
	const struct safepoint_sum *safepoints = &figures->safepoints.all;
	struct stop_times *stops = safepoints->count ? &entry->safepoints : &entry->pauses;
	int64_t capabilities = figures->process.capabilities;
	bool known = (safepoints->count || capabilities & SEES_PAUSES) &&
		     !(capabilities & (HIDES_ANYTHING | HAS_LOCAL_HEAPS));

	figures->least_elapsed_ns =
		measured(figures->process.end_ns)
			? figures->elapsed_ns
			: measure_difference(
				  measure_max(stops->last_end_ns, figures->process.start_ns),
				  figures->process.start_ns);
	figures->out_of_order =
		stops->utilisation.out_of_order && !(capabilities & HAS_LOCAL_HEAPS);
	figures->mostly_rounded = !safepoints->count && most_pauses_are_rounded(entry);
	stops->utilisation.unknown |= !known || figures->mostly_rounded;
	for (size_t w = 0; w < stops->utilisation.window_count; w++)
		figures->utilisation[w] =
			utilisation_minimum(&stops->utilisation, w, figures->least_elapsed_ns);
	if (!known || !(safepoints->count || capabilities & SEES_STOPS))
		return;
	figures->stopped.total_ns =
		safepoints->count ? safepoints->total_ns : figures->all.paused.wall_ns;
	figures->stopped.max_ns = safepoints->count ? safepoints->max_ns : figures->all.max_ns;
	figures->stopped.within_ns =
		measure_difference(figures->stopped.total_ns, stops->overhang_ns);
}

static void finish_entry(struct entry *entry)
{
	struct figures *figures = &entry->figures;
	int64_t capabilities = figures->process.capabilities;

	figures->elapsed_ns =
		measure_difference(figures->process.end_ns, figures->process.start_ns);
	for (size_t k = 0; k < GC_KIND_COUNT; k++) {
		entry->listed[k].pauses = figures->kinds[k].pauses;
		entry->listed[k].max_ns = figures->kinds[k].max_ns;
	}
	if (entry->totals.count)
		figures_prefer_totals(figures, entry->totals.items);
	gc_sum_settle_zeroes(&figures->all, capabilities);
	gc_sum_settle_zeroes(&figures->kinds[GC_KIND_UNKNOWN], capabilities);
	for (size_t k = GC_KIND_MINOR; capabilities & SEES_KINDS && k < GC_KIND_COUNT; k++)
		gc_sum_settle_zeroes(&figures->kinds[k], capabilities);
	figures->paused_within_ns =
		measure_difference(figures->all.paused.wall_ns, entry->pauses.overhang_ns);
	settle_stops(entry);
	settle_heap(figures);
	figures->trend = memory_trend(&figures->memory);
	ractor_table_finish(&figures->ractors, &figures->process);
	figures_rank(figures);
}

/* A kind of GC_KIND_COUNT stands for all kinds. */
static struct percentiles find_percentiles(const struct summary *summary,
					   struct entry *const *entries, size_t entry_count,
					   size_t kind, const struct gc_sum *sum)
{
	static const int64_t millionths[] = { 500000, 900000, 990000 };
	struct population population = { .file = &summary->spill };
	int64_t ns[ARRAY_SIZE(millionths)];

	for (size_t i = 0; i < entry_count * GC_KIND_COUNT; i++) {
		const struct entry *entry = entries[i / GC_KIND_COUNT];
		size_t k = i % GC_KIND_COUNT;

		if ((k != kind && kind != GC_KIND_COUNT) || entry->listed[k].pauses <= 0)
			continue;
		*ARRAY_PUSH(population.lists) = &entry->durations[k];
		measure_add(&population.count, entry->listed[k].pauses);
		population.max = measure_max(population.max, entry->listed[k].max_ns);
	}
	/* If the runtime's total counts far more pauses than we saw, ours are not a fair sample. */
	if (population.count < sum->pauses - sum->pauses / 10)
		population.count = 0;
	percentiles_exact(&population, millionths, ARRAY_SIZE(millionths), ns);
	free(population.lists.items);
	return (struct percentiles){ ns[0], ns[1], ns[2] };
}

static void find_all_percentiles(const struct summary *summary, struct entry *const *entries,
				 size_t entry_count, struct figures *figures)
{
	for (size_t k = 0; k < GC_KIND_COUNT; k++)
		figures->kind_percentiles[k] =
			find_percentiles(summary, entries, entry_count, k, &figures->kinds[k]);
	figures->percentiles =
		find_percentiles(summary, entries, entry_count, GC_KIND_COUNT, &figures->all);
}

static bool began_earlier_in_one_recording(const struct entry *entry, const struct entry *other)
{
	const struct process *a = &entry->figures.process, *b = &other->figures.process;

	return measured(a->epoch_ns) && a->epoch_ns == b->epoch_ns && measured(a->start_ns) &&
	       a->start_ns < b->start_ns;
}

/*
 * After an attach, the agent in a sleeping parent reports later than those in its workers. So sort
 * the processes of each recording by their start. Processes of different files keep their order.
 */
static void order_by_start(struct summary *summary)
{
	ARRAY_FOR_EACH(next, summary->entries) {
		struct entry *entry = *next, **place = next;
		for (; place > summary->entries.items &&
		       began_earlier_in_one_recording(entry, place[-1]);
		     place--)
			*place = place[-1];
		*place = entry;
	}
}

void summary_finish(struct summary *summary)
{
	order_by_start(summary);
	ARRAY_FOR_EACH(entry, summary->entries) {
		finish_entry(*entry);
		find_all_percentiles(summary, entry, 1, &(*entry)->figures);
		figures_merge(&summary->total, &(*entry)->figures, entry == summary->entries.items);
		/* After the merge, so that the total has the others' counts as a lower bound. */
		figures_withhold_hidden(&(*entry)->figures);
	}
	figures_withhold_hidden(&summary->total);
	figures_rank(&summary->total);
	profile_finish(summary->profile);
	requests_finish(summary->requests, summary_sink(summary));
	if (summary->entries.count > 1)
		find_all_percentiles(summary, summary->entries.items, summary->entries.count,
				     &summary->total);
}

size_t summary_process_count(const struct summary *summary)
{
	return summary->entries.count;
}

const struct figures *summary_process(const struct summary *summary, size_t index)
{
	return &summary->entries.items[index]->figures;
}

const struct figures *summary_process_with_id(const struct summary *summary, int64_t id)
{
	return &summary->by_id.items[id]->figures;
}

const struct figures *summary_total(const struct summary *summary)
{
	return summary->entries.count == 1 ? summary_process(summary, 0) : &summary->total;
}

const struct profile *summary_profile(const struct summary *summary)
{
	return summary->profile;
}

const struct request_report *summary_requests(const struct summary *summary)
{
	return requests_report(summary->requests);
}

struct utilisation_windows summary_windows(const struct summary *summary)
{
	return summary->windows;
}

const struct notes *summary_notes(const struct summary *summary)
{
	return &summary->notes;
}
