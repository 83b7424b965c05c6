/* Adds the figures of several processes into one total. */
#include <math.h>
#include <stdlib.h>

#include "analysis/gc/figures.h"
#include "base/text.h"

static void merge_value(int64_t *total, int64_t part, bool first)
{
	if (first)
		*total = part;
	else
		measure_merge(total, part);
}

static void merge_kind(struct gc_sum *total, const struct gc_sum *part, bool first)
{
	if (first)
		*total = *part;
	else
		gc_sum_merge(total, part);
}

/* For a sum that is unmeasured when it is empty. */
static void merge_subset(struct gc_sum *total, const struct gc_sum *part)
{
	if (part->collections > 0)
		merge_kind(total, part, total->collections <= 0);
}

static void keep_if_common(const char **total, const char *part)
{
	if (!text_equal(*total, part))
		free((char *)TAKE(*total));
}

static void merge_process(struct process *total, const struct process *part)
{
	struct account *account = &total->account;

	total->pid = total->parent_pid = UNMEASURED;
	keep_if_common(&total->title, part->title);
	keep_if_common(&total->runtime, part->runtime);
	keep_if_common(&total->version, part->version);
	keep_if_common(&total->description, part->description);
	keep_if_common(&total->origin, part->origin);
	total->capabilities =
		(total->capabilities & part->capabilities) |
		((total->capabilities | part->capabilities) & (HIDES_ANYTHING | HAS_LOCAL_HEAPS));
	if (total->epoch_ns != part->epoch_ns)
		total->epoch_ns = UNMEASURED;
	total->start_ns = measure_min(total->start_ns, part->start_ns);
	total->end_ns = measured(total->end_ns) && measured(part->end_ns)
				? measure_max(total->end_ns, part->end_ns)
				: UNMEASURED;
	measure_add(&total->missed_collections, part->missed_collections);
	measure_add(&total->dropped_events, part->dropped_events);
	measure_merge(&account->collections, part->account.collections);
	measure_merge(&account->major, part->account.major);
	measure_merge(&account->gc_cpu_ns, part->account.gc_cpu_ns);
	account->gc_cpu_resolution_ns =
		measure_max(account->gc_cpu_resolution_ns, part->account.gc_cpu_resolution_ns);
	account->collections_before = UNMEASURED;
	cost_merge(&account->init, part->account.init);
	cost_merge(&account->mutator, part->account.mutator);
	cost_merge(&account->concurrent, part->account.concurrent);
	cost_merge(&account->total, part->account.total);
	measure_merge(&account->time_resolution_ns, part->account.time_resolution_ns);
	measure_merge(&account->allocated_bytes, part->account.allocated_bytes);
	measure_merge(&account->copied_bytes, part->account.copied_bytes);
	measure_merge(&account->parallel_minors, part->account.parallel_minors);
	measure_merge(&account->heap_growth_bytes, part->account.heap_growth_bytes);
	account->memory_bytes = measure_max(account->memory_bytes, part->account.memory_bytes);
	account->max_residency_bytes =
		measure_max(account->max_residency_bytes, part->account.max_residency_bytes);
	account->mean_residency_bytes = account->residency_samples = UNMEASURED;
}

static void merge_heap(struct figures *total, const struct figures *part, bool first)
{
	merge_value(&total->allocated_objects, part->allocated_objects, first);
	merge_value(&total->first_heap_slots, part->first_heap_slots, first);
	merge_value(&total->last_heap_slots, part->last_heap_slots, first);
	merge_value(&total->last_live_slots, part->last_live_slots, first);
	merge_value(&total->first_used_bytes, part->first_used_bytes, first);
	merge_value(&total->last_used_bytes, part->last_used_bytes, first);
	total->peak_heap_bytes = measure_max(total->peak_heap_bytes, part->peak_heap_bytes);
	total->objects_per_second = first ? part->objects_per_second : NAN;
}

static void merge_stops(struct figures *total, const struct figures *part, bool first)
{
	merge_value(&total->stopped.total_ns, part->stopped.total_ns, first);
	merge_value(&total->stopped.within_ns, part->stopped.within_ns, first);
	total->stopped.max_ns = measure_max(total->stopped.max_ns, part->stopped.max_ns);
	safepoint_figures_merge(&total->safepoints, &part->safepoints);
	total->out_of_order |= part->out_of_order;
	total->mostly_rounded |= part->mostly_rounded;

	/* If one process's utilisation is unknown, it could be the worst, so the total's is too. */
	bool withheld = total->out_of_order || total->mostly_rounded ||
			total->process.capabilities & (HIDES_ANYTHING | HAS_LOCAL_HEAPS);
	for (size_t w = 0; w < UTILISATION_MOST_WINDOWS; w++)
		total->utilisation[w] =
			withheld ? NAN
				 : fmin(first ? NAN : total->utilisation[w], part->utilisation[w]);
}

void figures_merge(struct figures *total, const struct figures *part, bool first)
{
	if (first)
		total->process = process_copy(&part->process);
	else
		merge_process(&total->process, &part->process);
	merge_value(&total->elapsed_ns, part->elapsed_ns, first);
	merge_value(&total->least_elapsed_ns, part->least_elapsed_ns, first);
	merge_value(&total->paused_within_ns, part->paused_within_ns, first);
	merge_kind(&total->all, &part->all, first);
	for (size_t k = 0; k < GC_KIND_COUNT; k++) {
		merge_kind(&total->kinds[k], &part->kinds[k], first);
		gc_work_merge(&total->work[k], &part->work[k]);
	}
	merge_subset(&total->global, &part->global);
	merge_subset(&total->compacting, &part->compacting);
	span_figures_add(&total->concurrent, part->concurrent);
	span_figures_add(&total->stalls, part->stalls);
	merge_stops(total, part, first);
	for (size_t b = 0; b < HISTOGRAM_BUCKETS; b++)
		total->histogram[b] += part->histogram[b];
	ARRAY_FOR_EACH(cause, part->causes)
		figures_add_cause(total, cause->kind, cause->cause, cause->collections,
				  cause->paused_ns);
	ARRAY_FOR_EACH(setting, part->settings)
		figures_add_setting(total, *setting);
	ARRAY_FOR_EACH(entry, part->longest)
		figures_offer_long_pause(total, *entry);
	measure_add(&total->compactions, part->compactions);
	total->rounded_to_zero += part->rounded_to_zero;
	total->under_way += part->under_way;
	total->unfinished += part->unfinished;
	merge_heap(total, part, first);
}
