#include "compare/recorded_run.h"

#include <math.h>

#include "base/text.h"
#include "compare/gaps.h"
#include "runtimes/runtime.h"

static void put_mean_cost(double *values, size_t field, struct cost total, double count)
{
	fields_put_cost(values, field, total);
	values[field] /= count;
	values[field + CLOCK_KIND_CPU] /= count;
}

static void put_mean_costs(double *values, const struct gc_sum *kind, double count)
{
	put_mean_cost(values, FIELD_PAUSE_MS, kind->paused, count);
	put_mean_cost(values, FIELD_MARK_MS, kind->mark, count);
	put_mean_cost(values, FIELD_SWEEP_MS, kind->sweep, count);
}

static void add_average_collection(struct run *run, const struct figures *figures,
				   enum gc_kind kind)
{
	const struct gc_sum *totals = &figures->kinds[kind];

	if (totals->collections <= 0)
		return;
	struct timed_collection *average = ARRAY_PUSH(run->collections);
	average->kind = kind;
	timed_collection_put_work(average, &figures->work[kind]);
	fields_put_cost(average->values, FIELD_TIME_MS, COST_UNMEASURED);
	put_mean_costs(average->values, totals, (double)totals->collections);
	average->values[FIELD_MARK_MS] =
		ms_or_nan(totals->counted_mark_ns) / (double)totals->collections;
	average->values[FIELD_SWEEP_MS] =
		ms_or_nan(totals->counted_sweep_ns) / (double)totals->collections;
}

void recorded_run_add_averages(struct run *run, const struct figures *figures)
{
	add_average_collection(run, figures, GC_KIND_MINOR);
	add_average_collection(run, figures, GC_KIND_MAJOR);
}

void recorded_run_put_bytes(struct iteration *whole, const struct account *account)
{
	whole->values[FIELD_ALLOCATED_BYTES] =
		count_or_nan(measured(account->allocated_bytes) ? account->allocated_bytes
								: account->heap_growth_bytes);
	whole->values[FIELD_COPIED_BYTES] = count_or_nan(account->copied_bytes);
	whole->values[FIELD_MAX_RESIDENCY_BYTES] = count_or_nan(account->max_residency_bytes);
}

static void add_run(const struct figures *figures, bool one_process, unsigned gaps,
		    const char *side, struct results *results)
{
	const struct process *process = &figures->process;
	struct run *run = ARRAY_PUSH(results->runs);
	struct iteration iteration = iteration_unmeasured();
	double *values = iteration.values;

	*run = run_new();
	run->benchmark = results_benchmark(results, "whole run");
	run->side = results_side(results, side, "");
	run->round = results->round_count++;
	run->description = must_strdup(process->description);
	run->whole_process = true;
	run->slowed_by_hooks = process_is_slowed_by_hooks(process);
	run->peak_rss_bytes = count_or_nan(memory_highest_rss(&figures->memory));
	values[FIELD_TIME_MS] = ms_or_nan(measure_difference(process->end_ns, process->start_ns));
	put_mean_costs(values, &figures->all, 1);
	values[FIELD_LONGEST_PAUSE_MS] = figures->all.pauses ? ms_or_nan(figures->all.max_ns) : 0;
	values[FIELD_COLLECTIONS] = count_or_nan(figures->all.collections);
	values[FIELD_MINORS] = count_or_nan(figures->kinds[GC_KIND_MINOR].collections);
	values[FIELD_MAJORS] = count_or_nan(figures->kinds[GC_KIND_MAJOR].collections);
	values[FIELD_OBJECTS] = count_or_nan(figures->allocated_objects);
	recorded_run_put_bytes(&iteration, &process->account);
	recorded_run_add_averages(run, figures);
	/* Processes that ran side by side can be paused at the same moment. */
	if (one_process || ms_or_nan(figures->elapsed_ns) <= values[FIELD_TIME_MS])
		iteration_derive(&iteration);
	*ARRAY_PUSH(run->iterations) = iteration;
	gaps_withhold(gaps, run);
	gaps_explain(gaps, run, results);
}

void recorded_runs_add(const struct summary *summary, const char *side, struct results *results)
{
	size_t count = summary_process_count(summary);
	const char *origin = summary_total(summary)->process.origin;
	bool is_log = origin && text_ends_with(origin, " log");
	unsigned all_gaps = 0;

	for (size_t i = 0; i < count; i++) {
		const struct figures *figures = summary_process(summary, i);
		unsigned gaps = gaps_of(&figures->process) |
				(figures_stops_dominate(figures) ? GAP_LONG_SAFEPOINTS : 0);

		all_gaps |= gaps;
		if (is_log)
			add_run(figures, true, gaps, side, results);
	}
	if (!is_log)
		add_run(summary_total(summary), count == 1, all_gaps, side, results);
}
