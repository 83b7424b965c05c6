#include "bench/tune/rare_majors.h"
#include "bench/tune/tuner.h"
#include "test.h"
#include "wire/clock.h"

#define MINOR_MS 10
#define MAJOR_MS 100

/* A run of one iteration, which holds these collections. */
static void add_run(struct results *results, int minors, int minor_ms, int majors)
{
	struct run run = run_new();
	struct iteration iteration = iteration_unmeasured();

	iteration.values[FIELD_PAUSE_MS] = minors * minor_ms + majors * MAJOR_MS;
	iteration.values[FIELD_COLLECTIONS] = minors + majors;
	iteration.values[FIELD_MINORS] = minors;
	iteration.values[FIELD_MAJORS] = majors;
	*ARRAY_PUSH(run.iterations) = iteration;
	for (int i = 0; i < minors + majors; i++) {
		struct timed_collection *collection = ARRAY_PUSH(run.collections);

		collection->kind = i < minors ? GC_KIND_MINOR : GC_KIND_MAJOR;
		collection->values[FIELD_PAUSE_MS] = i < minors ? minor_ms : MAJOR_MS;
	}
	run.side = results->runs.count;
	*ARRAY_PUSH(results->runs) = run;
}

/* Whether the gain exceeds what the edges of the windows could explain. */
static bool is_sure(int minors, int majors, int tuned_minors, int tuned_majors)
{
	CLEANUP(results_deinit) struct results results = { 0 };
	struct tuning tuning = { .goal = metric_named("pause_per_iteration") };
	double gain = (double)(minors * MINOR_MS + majors * MAJOR_MS) /
		      (tuned_minors * MINOR_MS + tuned_majors * MAJOR_MS);

	add_run(&results, minors, MINOR_MS, majors);
	add_run(&results, tuned_minors, MINOR_MS, tuned_majors);
	return log(gain) > rare_majors_bias(&tuning, &results, 1) + 1e-9;
}

static void majors_that_became_rare_are_a_gain(void **)
{
	assert_true(is_sure(40, 6, 40, 0));
	assert_true(is_sure(40, 6, 40, 2));
}

static void majors_that_may_only_be_put_off_are_not(void **)
{
	assert_false(is_sure(40, 2, 40, 0));
	assert_false(is_sure(40, 3, 40, 1));
	assert_false(is_sure(40, 4, 40, 2));
	assert_false(is_sure(40, 6, 2, 0));
}

static void a_major_that_was_not_seen_costs_more_by_what_a_minor_does(void **)
{
	CLEANUP(results_deinit) struct results results = { 0 };
	struct tuning tuning = { .goal = metric_named("pause_per_iteration") };

	add_run(&results, 40, 10, 4);
	add_run(&results, 10, 30, 0);
	assert_float_equal(800.0 / 300 / exp(rare_majors_allowance(&tuning, &results, 1)),
			   (800.0 - 100 - 10) / (300 + 120 + 30), 1e-6);
}

static void the_search_leaves_time_for_a_slow_baseline(void **)
{
	struct tuner tuner = { .end_ns = monotonic_ns() + 100 * NS_PER_S,
			       .baseline_ns = 30 * NS_PER_S,
			       .process_ns = 5 * NS_PER_S };

	/* Three rounds of both take 105 s. */
	assert_true(tuner_time_to_search_ns(&tuner) < 0);
	tuner.baseline_ns = tuner.process_ns;
	assert_true(tuner_time_to_search_ns(&tuner) > 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_search_leaves_time_for_a_slow_baseline),
		cmocka_unit_test(majors_that_became_rare_are_a_gain),
		cmocka_unit_test(majors_that_may_only_be_put_off_are_not),
		cmocka_unit_test(a_major_that_was_not_seen_costs_more_by_what_a_minor_does),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
