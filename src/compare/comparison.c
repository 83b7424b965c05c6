#include "compare/comparison.h"

#include <math.h>
#include <stdlib.h>

#include "compare/validity.h"
#include "compare/window_bias.h"

#define SMALLEST_CHANGE_WORTH_ROUNDS 0.01

/* One side's values of a metric, in order of round. */
struct series {
	struct run_list runs; /* Those that have a value. */
	ARRAY(double) values; /* Filled in once the runs are paired. */
	size_t run_count; /* With those that have none. */
	bool measurable, sees_phases, times_each_collection;
};

static void series_deinit(struct series *series)
{
	free(series->values.items);
	run_list_deinit(&series->runs);
}

static struct series series_of(const struct comparison *comparison, const struct metric *metric,
			       size_t benchmark, size_t side)
{
	enum clock_kind clock = comparison->options.clock;
	struct series series = { 0 };

	ARRAY_FOR_EACH(run, comparison->results->runs) {
		if (run->benchmark != benchmark || run->side != side)
			continue;
		series.run_count++;
		series.measurable |= metric_is_measurable(metric, run, clock);
		series.sees_phases |=
			!isnan(run_mean(run, FIELD_MARK_MS, 0, run->iterations.count));
		series.times_each_collection |= run->collections.count > 0;
		if (isfinite(metric_value(metric, run, clock)))
			*ARRAY_PUSH(series.runs) = run;
	}
	return series;
}

/* Fills in the values, and returns their mean. */
static struct estimate evaluate(struct series *series, const struct metric *metric,
				enum clock_kind clock)
{
	struct moments moments = { 0 };

	ARRAY_FOR_EACH(run, series->runs) {
		double value = metric_value(metric, *run, clock);

		*ARRAY_PUSH(series->values) = value;
		moments_add(&moments, value);
	}
	return estimate_mean(&moments);
}

static bool is_wanted(const struct comparison *comparison, const struct metric *metric,
		      const struct series *a, const struct series *b)
{
	metric_set chosen = comparison->options.chosen_metrics;

	if (!a->run_count && !b->run_count)
		return false;
	if (chosen)
		return chosen & metric_bit(metric);
	if (metric_is_of_work(metric))
		return false;
	if (metric->stand_in &&
	    (metric->basis == PER_COLLECTION ? a->times_each_collection && b->times_each_collection
					     : a->sees_phases && b->sees_phases))
		return false;
	return (a->measurable || !a->run_count) && (b->measurable || !b->run_count);
}

static double window_bias_of(const struct comparison *comparison, const struct comparison_row *row)
{
	enum clock_kind clock = comparison->options.clock;
	struct window a = window_of(comparison->results, row->metric, clock, row->benchmark, 0);
	struct window b =
		window_of(comparison->results, row->metric, clock, row->benchmark, row->side);

	return window_bias(row->metric, &a, &b);
}

static void add_row(struct comparison *comparison, const struct metric *metric, size_t benchmark,
		    size_t side)
{
	CLEANUP(series_deinit) struct series a = series_of(comparison, metric, benchmark, 0);
	CLEANUP(series_deinit) struct series b = series_of(comparison, metric, benchmark, side);
	struct comparison_row row = { .benchmark = benchmark, .side = side, .metric = metric };

	if (!is_wanted(comparison, metric, &a, &b))
		return;
	row.paired = run_lists_pair(&a.runs, &b.runs);
	row.baseline = evaluate(&a, metric, comparison->options.clock);
	row.candidate = evaluate(&b, metric, comparison->options.clock);
	row.rounds = a.values.count < b.values.count ? a.values.count : b.values.count;
	row.rounds_left_out = (a.run_count < b.run_count ? a.run_count : b.run_count) - row.rounds;
	row.ratio = ratio_estimate(a.values.items, side ? a.values.count : 0, b.values.items,
				   b.values.count, side && row.paired);
	row.window_bias = side ? window_bias_of(comparison, &row) : 0;
	*ARRAY_PUSH(comparison->rows) = row;
}

/* Every benchmark must have a ratio. Otherwise a mean of some would be shown as a mean of all. */
static void add_geometric_mean(struct comparison *comparison, const struct metric *metric,
			       size_t side, size_t benchmark_count)
{
	CLEANUP_FREE struct estimate *parts = must_calloc(benchmark_count, sizeof(*parts));
	struct comparison_row mean = { .benchmark = ALL_BENCHMARKS,
				       .side = side,
				       .metric = metric,
				       .baseline = { NAN, NAN, NAN },
				       .candidate = { NAN, NAN, NAN },
				       .rounds = SIZE_MAX };
	size_t count = 0;

	ARRAY_FOR_EACH(row, comparison->rows) {
		if (row->metric != metric || row->side != side || isnan(row->ratio.logarithm.value))
			continue;
		parts[count] = row->ratio.logarithm;
		parts[count].value /= (double)benchmark_count;
		parts[count++].error /= (double)benchmark_count;
		mean.window_bias += row->window_bias / (double)benchmark_count;
		mean.rounds = row->rounds < mean.rounds ? row->rounds : mean.rounds;
	}
	if (count < benchmark_count)
		return;
	mean.ratio = ratio_from_logarithm(estimate_sum(parts, count));
	*ARRAY_PUSH(comparison->rows) = mean;
}

static void quantify_uncertainty(struct comparison_row *row, size_t test_count)
{
	const struct estimate *logarithm = &row->ratio.logarithm;

	row->could_hide = fmax(fabs(1 / row->ratio.low - 1), fabs(1 / row->ratio.high - 1));
	if (!(logarithm->error > 0))
		return;
	row->rounds_needed = measure_max(
		(int64_t)row->rounds + 1,
		samples_needed(logarithm->error * sqrt((double)row->rounds),
			       fmax(fabs(logarithm->value), SMALLEST_CHANGE_WORTH_ROUNDS),
			       COMPARISON_LEVEL / (double)test_count, COMPARISON_MOST_ROUNDS));
	/* The interval already rules out any change that is worth more rounds. */
	if (row->could_hide < SMALLEST_CHANGE_WORTH_ROUNDS &&
	    !comparison_row_seems_to_disagree(row))
		row->rounds_needed = UNMEASURED;
}

/* Each further round with the same result divides the sign test's p-value by the same factor. */
static int64_t rounds_for_sign_test(const struct comparison_row *row, size_t test_count)
{
	double signs_per_round = (1 - log2(row->ratio.p)) / (double)row->rounds;
	double signs_needed = 1 - log2(COMPARISON_LEVEL / (double)test_count);

	return measure_max((int64_t)row->rounds, (int64_t)(signs_needed / signs_per_round)) + 1;
}

static bool has_no_spread(const struct comparison_row *row)
{
	return row->ratio.logarithm.error == 0 ||
	       (row->baseline.error == 0 && row->candidate.error == 0);
}

/* A difference counts only if its whole interval exceeds the bias (see window_bias.h). */
static bool window_could_explain(const struct comparison_row *row)
{
	double least_change = fmax(log(row->ratio.low), -log(row->ratio.high));

	if (has_no_spread(row) && row->ratio.value == 1)
		return false;
	return isinf(row->window_bias) ||
	       (row->p_adjusted < COMPARISON_LEVEL && row->window_bias > 0 &&
		least_change <= row->window_bias * (1 + 1e-9));
}

static void give_verdict(struct comparison_row *row, size_t test_count)
{
	row->too_few_collections = window_could_explain(row);
	if (row->too_few_collections)
		return;
	row->repeated_exactly = has_no_spread(row) && row->ratio.value != 1;
	if (row->p_adjusted < COMPARISON_LEVEL) {
		row->verdict = row->ratio.value > 1 ? VERDICT_BETTER : VERDICT_WORSE;
		return;
	}
	row->verdict = VERDICT_INCONCLUSIVE;
	if (row->repeated_exactly)
		row->rounds_needed = rounds_for_sign_test(row, test_count);
	else
		quantify_uncertainty(row, test_count);
}

static void give_verdicts(struct comparison *comparison)
{
	size_t count = comparison->rows.count;
	CLEANUP_FREE double *p = must_calloc(count, sizeof(*p));

	for (size_t i = 0; i < count; i++) {
		p[i] = comparison->rows.items[i].ratio.p;
		comparison->test_count += !isnan(p[i]);
	}
	holm_adjust(p, count);
	for (size_t i = 0; i < count; i++) {
		struct comparison_row *row = &comparison->rows.items[i];

		row->p_adjusted = p[i];
		row->could_hide = NAN;
		row->rounds_needed = UNMEASURED;
		if (!isnan(p[i]))
			give_verdict(row, comparison->test_count);
	}
}

void comparison_init(struct comparison *comparison, const struct results *results,
		     struct comparison_options options)
{
	size_t first_side = results->sides.count > 1, benchmarks_with_rows = 0;

	*comparison = (struct comparison){ .results = results, .options = options };
	for (size_t benchmark = 0; benchmark < results->benchmarks.count; benchmark++) {
		size_t before = comparison->rows.count;

		for (size_t side = first_side; side < results->sides.count; side++)
			for (size_t m = 0; m < METRIC_COUNT; m++)
				add_row(comparison, &metrics[m], benchmark, side);
		benchmarks_with_rows += comparison->rows.count > before;
	}

	bool has_means = benchmarks_with_rows > 1 && !results->benchmarks_share_processes;
	for (size_t side = 1; has_means && side < results->sides.count; side++)
		for (size_t m = 0; m < METRIC_COUNT; m++)
			add_geometric_mean(comparison, &metrics[m], side, benchmarks_with_rows);
	give_verdicts(comparison);
	validity_check(results, options.clock, &comparison->warnings);
}

void comparison_deinit(struct comparison *comparison)
{
	free(comparison->rows.items);
	strings_clear(&comparison->warnings);
}

bool comparison_row_seems_to_disagree(const struct comparison_row *row)
{
	return row->verdict == VERDICT_INCONCLUSIVE && !row->repeated_exactly &&
	       (row->ratio.low > 1 || row->ratio.high < 1);
}

bool verdict_is_significant(enum verdict verdict)
{
	return verdict == VERDICT_BETTER || verdict == VERDICT_WORSE;
}

const char *verdict_name(enum verdict verdict)
{
	static const char *const names[] = { NULL, "inconclusive", "better", "worse" };

	return names[verdict];
}

size_t comparison_pools(const struct results *results, size_t benchmark, size_t side,
			struct size_pool *pools)
{
	size_t count = 0;
	int64_t runs = 0;

	ARRAY_FOR_EACH(run, results->runs) {
		if (run->benchmark != benchmark || run->side != side || !run->pools.count ||
		    run->pools.count > COMPARISON_MOST_POOLS || (runs && run->pools.count != count))
			continue;
		count = run->pools.count;
		for (size_t p = 0; p < count; p++) {
			if (!runs)
				pools[p] =
					(struct size_pool){ run->pools.items[p].slot_bytes, 0, 0 };
			measure_add(&pools[p].slots, run->pools.items[p].slots);
			measure_add(&pools[p].live_slots, run->pools.items[p].live_slots);
		}
		runs++;
	}
	for (size_t p = 0; p < count; p++) {
		pools[p].slots /= runs;
		pools[p].live_slots /= runs;
	}
	return count;
}
