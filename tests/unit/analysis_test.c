#include <math.h>
#include <stdlib.h>

#include "analysis/gc/percentile.h"
#include "analysis/gc/utilisation.h"
#include "analysis/memory/trend.h"
#include "analysis/moment.h"
#include "model/counter_names.h"
#include "test.h"

static int ascending(const void *left, const void *right)
{
	int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;

	return (a > b) - (a < b);
}

static void check_percentiles(int64_t count, uint64_t seed)
{
	CLEANUP_FREE int64_t *values = must_calloc((size_t)count, sizeof(*values));
	CLEANUP(spill_file_deinit) struct spill_file file = { 0 };
	CLEANUP(spill_list_deinit) struct spill_list list = { 0 };
	struct population population = { .file = &file, .count = count };

	for (int64_t i = 0; i < count; i++) {
		values[i] = random_below(&seed, INT64_C(1) << random_below(&seed, 45));
		spill_append(&file, &list, values[i]);
	}
	qsort(values, (size_t)count, sizeof(*values), ascending);
	population.max = values[count - 1];
	*ARRAY_PUSH(population.lists) = &list;
	int64_t millionths[100], found[100];
	for (int64_t percent = 1; percent <= 100; percent++)
		millionths[percent - 1] = percent * 10000;
	percentiles_exact(&population, millionths, 100, found);
	for (int64_t percent = 1; percent <= 100; percent++)
		assert_int_equal(found[percent - 1], values[(count * percent + 99) / 100 - 1]);
	assert_true(count < 30000 || list.block_offsets.count > 0);
	free(population.lists.items);
}

static void percentiles_equal_those_of_a_sorted_list(void **)
{
	for (int64_t count = 1; count < 60; count++)
		check_percentiles(count, (uint64_t)count * 1000);
	check_percentiles(30001, 7);
}

#define TIMELINE 6000

static double utilisation_by_trying_every_window(const bool *paused, int64_t window)
{
	int64_t inside = 0, worst = 0;

	for (int64_t t = 0; t < TIMELINE; t++) {
		inside += paused[t] - (t >= window && paused[t - window]);
		worst = measure_max(worst, inside);
	}
	return (double)(window - worst) / (double)window;
}

static void utilisation_equals_that_of_trying_every_window(void **)
{
	static const int64_t windows[] = { 1, 7, 50, 400 };

	for (uint64_t round = 0; round < 200; round++) {
		CLEANUP(utilisation_deinit)
		struct utilisation utilisation = { .windows_ns = windows, .window_count = 4 };
		bool paused[TIMELINE] = { 0 };
		uint64_t seed = round << 32;

		for (int64_t t = 0;
		     (t += random_below(&seed, 3 + (int64_t)round)) < TIMELINE - 20;) {
			int64_t length = random_below(&seed, 12);

			utilisation_add(&utilisation, t, t + length);
			for (int64_t i = 0; i < length; i++)
				paused[t + i] = true;
		}
		for (size_t w = 0; w < ARRAY_SIZE(windows); w++)
			assert_true(utilisation_minimum(&utilisation, w, TIMELINE) ==
				    utilisation_by_trying_every_window(paused, windows[w]));
		assert_true(isnan(utilisation_minimum(&utilisation, 3, 399)));
	}
}

static int64_t seconds_into_run(const char *text)
{
	const int64_t epoch_ns = 1772405940 * NS_PER_S; /* 2026-03-01 23:59:00 +0100. */
	struct moment moment;
	int64_t ns;

	assert_true(moment_parse(text, &moment));
	assert_true(moment_resolve(&moment, epoch_ns, 600 * NS_PER_S, &ns));
	return ns / NS_PER_S;
}

static void moments_fall_on_the_right_day_and_zone(void **)
{
	struct moment moment;

	setenv("TZ", "CET-1", 1);
	tzset();
	assert_int_equal(seconds_into_run("1m30s"), 90);
	assert_int_equal(seconds_into_run("23:59:30.5"), 30);
	assert_int_equal(seconds_into_run("00:01"), 120);
	assert_int_equal(seconds_into_run("23:58"), -60);
	assert_int_equal(seconds_into_run("23:00:10Z"), 70);
	assert_int_equal(seconds_into_run("2026-03-02 00:00:00"), 60);
	assert_int_equal(seconds_into_run("2026-03-01T18:00:00-05:00"), 60);
	assert_false(moment_parse("25:00", &moment));
	assert_false(moment_parse("soon", &moment));
}

/* A reading of RSS each second for 100 s. */
static enum trend_kind trend_of(int64_t early_mib, int64_t middle_mib, int64_t late_mib)
{
	CLEANUP(memory_history_deinit) struct memory_history history = { 0 };

	for (int64_t second = 0; second <= 100; second++) {
		int64_t mib = second < 45 ? early_mib : second < 75 ? middle_mib : late_mib;
		struct counter rss = { 1, second * NS_PER_S, COUNTER_RSS, mib << 20, NULL };

		memory_history_add(&history,
				   (struct event){ .type = EVENT_COUNTER, .counter = &rss });
	}
	return memory_trend(&history).kind;
}

static void memory_that_returns_from_a_dip_is_not_growing(void **)
{
	assert_int_equal(trend_of(80, 70, 81), TREND_STEADY);
	assert_int_equal(trend_of(80, 70, 100), TREND_GROWING);
	assert_int_equal(trend_of(80, 80, 100), TREND_GROWING);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(percentiles_equal_those_of_a_sorted_list),
		cmocka_unit_test(utilisation_equals_that_of_trying_every_window),
		cmocka_unit_test(moments_fall_on_the_right_day_and_zone),
		cmocka_unit_test(memory_that_returns_from_a_dip_is_not_growing),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
