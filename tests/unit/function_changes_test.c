#include "compare/function_changes.h"

#include <math.h>

#include "test.h"
#include "wire/hash.h"

#define SIMULATIONS 400
#define ROUNDS 10
#define COLLECTIONS 20

static const char *const names[] = { "a", "b", "c", "d", "e", "f" };
static const double true_ms[] = { 4, 2, 1, 0.5, 0.2, 0.1 };

static double uniform(uint64_t *state)
{
	return (double)(hash_word(hash_word(HASH_SEED, ++*state), 1) >> 11) / 0x1p53;
}

/* Samples of 1 ms, which fall at random. */
static double sampled_ms(uint64_t *state, double ms)
{
	int count = -1;

	for (; ms > 0; count++)
		ms += log(1 - uniform(state));
	return count;
}

/* The machine's speed differs from round to round. "c" takes `added_ms` more on the candidate. */
static struct results simulate(uint64_t *state, double added_ms, bool paired)
{
	struct results results = { 0 };
	double slowness = 1;

	results_benchmark(&results, "program");
	results_side(&results, "old", "");
	results_side(&results, "new", "");
	for (int i = 0; i < 2 * ROUNDS; i++) {
		struct run *run = ARRAY_PUSH(results.runs);

		*run = (struct run){ .side = (size_t)i % 2, .round = paired ? i / 2 : i };
		if (!paired || !run->side)
			slowness = 0.7 + 0.6 * uniform(state);
		run->functions.sampled = true;
		run->functions.collections[PART_MINOR_MARK] = COLLECTIONS;
		for (size_t f = 0; f < ARRAY_SIZE(names); f++) {
			double ms = true_ms[f] + (run->side && f == 2 ? added_ms : 0);

			*ARRAY_PUSH(run->functions.functions) = (struct function_time){
				must_strdup(names[f]),
				{ sampled_ms(state, COLLECTIONS * ms * slowness) }
			};
		}
	}
	return results;
}

static void equal_sides_rarely_get_a_verdict(void **)
{
	uint64_t state = 0;
	int with_verdict = 0;

	for (int i = 0; i < 2 * SIMULATIONS; i++) {
		CLEANUP(results_deinit) struct results results = simulate(&state, 0, i % 2);
		CLEANUP(function_changes_deinit)
		struct function_changes changes = function_changes_of(&results);
		bool any = false;

		assert_true(changes.rows.count > 5);
		ARRAY_FOR_EACH(row, changes.rows)
			any |= row->verdict == VERDICT_BETTER || row->verdict == VERDICT_WORSE;
		with_verdict += any;
	}
	/* 5% are allowed; this adds two standard errors. */
	assert_in_range(with_verdict, 1, 2 * SIMULATIONS * 65 / 1000);
}

static void a_slower_function_is_found_and_its_interval_covers_the_truth(void **)
{
	uint64_t state = 1 << 30;
	int found = 0, covered = 0;

	for (int i = 0; i < SIMULATIONS; i++) {
		CLEANUP(results_deinit) struct results results = simulate(&state, 1.5, true);
		CLEANUP(function_changes_deinit)
		struct function_changes changes = function_changes_of(&results);
		const struct function_change *first = &changes.rows.items[1];

		assert_string_equal(first->name, "c");
		found += first->verdict == VERDICT_WORSE;
		covered += fabs(first->change.value - 1.5) <= estimate_margin(first->change);
	}
	assert_in_range(found, SIMULATIONS * 95 / 100, SIMULATIONS);
	assert_in_range(covered, SIMULATIONS * 92 / 100, SIMULATIONS * 98 / 100);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(equal_sides_rarely_get_a_verdict),
		cmocka_unit_test(a_slower_function_is_found_and_its_interval_covers_the_truth),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
