#include "compare/statistics.h"

#include <math.h>

#include "base/json.h"
#include "compare/comparison.h"
#include "test.h"

#define SIMULATIONS 5000

static double number_at(const json_t *array, size_t index)
{
	return json_number_value(json_array_get(array, index));
}

static void assert_close(double actual, double expected)
{
	if (!(fabs(actual - expected) <= 1e-7 * fabs(expected)))
		fail_msg("%.12g is not %.12g", actual, expected);
}

static size_t read_sample(const json_t *array, double *values)
{
	for (size_t i = 0; i < json_array_size(array); i++)
		values[i] = number_at(array, i);
	return json_array_size(array);
}

static void the_statistics_agree_with_scipy(void **)
{
	json_auto_t *scipy = json_load_file(FIXTURES "/statistics.json", 0, NULL);
	double a[64], b[64];
	size_t index;
	json_t *row;

	json_array_foreach(json_object_get(scipy, "p"), index, row)
		assert_close(student_p(number_at(row, 0), number_at(row, 1)), number_at(row, 2));
	json_array_foreach(json_object_get(scipy, "critical"), index, row)
		assert_close(student_critical(number_at(row, 0), number_at(row, 1)),
			     number_at(row, 2));
	json_array_foreach(json_object_get(scipy, "ratios"), index, row) {
		size_t a_count = read_sample(json_object_get(row, "a"), a);
		size_t b_count = read_sample(json_object_get(row, "b"), b);
		struct ratio ratio = ratio_estimate(a, a_count, b, b_count,
						    json_is_true(json_object_get(row, "paired")));
		const double ours[] = { ratio.value, ratio.low, ratio.high, ratio.p };

		for (size_t i = 0; i < ARRAY_SIZE(ours); i++)
			assert_close(ours[i], number_at(json_object_get(row, "expected"), i));
	}
	assert_int_equal(index, 8);
}

static void holm_steps_down_and_skips_what_was_not_tested(void **)
{
	double p[] = { 0.04, NAN, 0.01, 0.03, 0.6 };

	holm_adjust(p, ARRAY_SIZE(p));
	assert_close(p[2], 0.04);
	assert_close(p[3], 0.09);
	assert_close(p[0], 0.09);
	assert_close(p[4], 0.6);
	assert_true(isnan(p[1]));
}

/* Cohen's tables give 34 pairs for half a standard deviation, at 5% and 80% power. */
static void the_rounds_needed_match_the_power_tables(void **)
{
	assert_int_equal(samples_needed(1, 0.5, 0.05, 1000), 34);
}

static double normal(uint64_t *seed)
{
	double u = (double)(1 + random_below(seed, 1 << 30)) / (1 << 30);
	double v = (double)random_below(seed, 1 << 30) / (1 << 30);

	return sqrt(-2 * log(u)) * cos(2 * M_PI * v);
}

/* Noise of the round, of the process and of the iteration, and now and then a slow iteration. */
static void simulate_run(struct run *run, double level, uint64_t *seed)
{
	static const size_t fields[] = { FIELD_TIME_MS, FIELD_MARK_MS, FIELD_SWEEP_MS,
					 FIELD_LONGEST_PAUSE_MS, FIELD_OBJECTS };
	double process_levels[ARRAY_SIZE(fields)];

	for (size_t f = 0; f < ARRAY_SIZE(fields); f++)
		process_levels[f] = level * exp(0.05 * normal(seed));
	run->peak_rss_bytes = 4096.0 * (double)(1000 + random_below(seed, 3));
	for (int i = 0; i < 3; i++) {
		struct iteration iteration = iteration_unmeasured();

		for (size_t f = 0; f < ARRAY_SIZE(fields); f++)
			iteration.values[fields[f]] =
				process_levels[f] * (random_below(seed, 20) ? 1 : 1.5);
		iteration.values[FIELD_MAJORS] = random_below(seed, 4) == 0;
		*ARRAY_PUSH(run->iterations) = iteration;
	}
}

static struct results simulate(uint64_t seed, double true_ratio, size_t benchmarks)
{
	struct results results = { .round_count = 3 + (int64_t)(seed % 10) };

	seed <<= 32;
	results_side(&results, "a", "");
	results_side(&results, "b", "");
	for (size_t b = 0; b < benchmarks; b++)
		strings_add(&results.benchmarks, "simulated");
	for (size_t i = 0; i < (size_t)results.round_count * benchmarks; i++) {
		double level = exp(0.3 * normal(&seed));

		for (size_t side = 0; side < 2; side++) {
			struct run *run = ARRAY_PUSH(results.runs);

			*run = (struct run){ .benchmark = i % benchmarks,
					     .side = side,
					     .round = (int64_t)(i / benchmarks) };
			simulate_run(run, side ? level / true_ratio : level, &seed);
		}
	}
	return results;
}

static void intervals_cover_the_truth_95_times_in_100(void **)
{
	int covered = 0, mean_covered = 0;

	for (uint64_t seed = 0; seed < SIMULATIONS; seed++) {
		CLEANUP(results_deinit) struct results results = simulate(seed, 1.07, 2);
		CLEANUP(comparison_deinit) struct comparison comparison;

		comparison_init(&comparison, &results,
				(struct comparison_options){ .chosen_metrics = 1 });
		const struct comparison_row *rows = comparison.rows.items;
		covered += rows[0].ratio.low <= 1.07 && 1.07 <= rows[0].ratio.high;
		mean_covered += rows[2].ratio.low <= 1.07 && 1.07 <= rows[2].ratio.high;
	}
	print_message("# covered %d, and the geometric mean %d, of %d\n", covered, mean_covered,
		      SIMULATIONS);
	assert_in_range(covered, SIMULATIONS * 93 / 100, SIMULATIONS * 97 / 100);
	assert_in_range(mean_covered, SIMULATIONS * 93 / 100, SIMULATIONS * 97 / 100);
}

static int count_tables_with_a_verdict(double true_ratio, uint64_t tables)
{
	int count = 0;

	for (uint64_t seed = 0; seed < tables; seed++) {
		CLEANUP(results_deinit)
		struct results results = simulate(seed, true_ratio, 1 + seed % 3);
		CLEANUP(comparison_deinit) struct comparison comparison;
		bool any = false;

		comparison_init(&comparison, &results, (struct comparison_options){ 0 });
		ARRAY_FOR_EACH(row, comparison.rows)
			any |= row->verdict == VERDICT_BETTER || row->verdict == VERDICT_WORSE;
		count += any;
	}
	return count;
}

static void identical_sides_rarely_get_a_verdict_and_different_ones_do(void **)
{
	int false_tables = count_tables_with_a_verdict(1, SIMULATIONS);

	print_message("# %d of %d tables had a false verdict\n", false_tables, SIMULATIONS);
	assert_in_range(false_tables, 0, SIMULATIONS * 6 / 100);
	assert_in_range(count_tables_with_a_verdict(1.5, 100), 80, 100);
}

static void counts_that_never_vary_are_not_certain_after_two_rounds(void **)
{
	const double a[] = { 5, 5, 5, 5, 5 }, b[] = { 4, 4, 4, 4, 4 }, zero[] = { 0, 0, 0, 0, 0 };

	assert_true(ratio_estimate(a, 2, b, 2, true).p > 0.05);
	assert_true(ratio_estimate(a, 5, b, 5, true).p < 0.01);
	assert_true(ratio_estimate(a, 5, zero, 5, true).p < 0.01);
	assert_true(ratio_estimate(a, 5, a, 5, true).p == 1);
	assert_true(isnan(ratio_estimate(zero, 5, zero, 5, true).p));
	assert_true(isnan(ratio_estimate(a, 1, b, 1, false).p));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_statistics_agree_with_scipy),
		cmocka_unit_test(holm_steps_down_and_skips_what_was_not_tested),
		cmocka_unit_test(the_rounds_needed_match_the_power_tables),
		cmocka_unit_test(intervals_cover_the_truth_95_times_in_100),
		cmocka_unit_test(identical_sides_rarely_get_a_verdict_and_different_ones_do),
		cmocka_unit_test(counts_that_never_vary_are_not_certain_after_two_rounds),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
