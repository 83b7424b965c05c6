#include "bench/ruby_bench/variables.h"

#include <inttypes.h>
#include <stdlib.h>

#include "compare/files/ruby_bench.h"

#define RACTORS_VARIABLE "RUBY_BENCH_RACTORS"
#define DEFAULT_RACTORS "0,1,2,4,6,8"
#define MOST_RACTORS 1024
#define DEFAULT_WARMUP 15
#define DEFAULT_ITERATIONS 10
#define DEFAULT_SECONDS 1
#define DEFAULT_RACTOR_WARMUP 5
#define DEFAULT_RACTOR_ITERATIONS 5

/* An empty variable counts as not set. */
static const char *value_of(const char *variable)
{
	const char *text = getenv(variable);

	return text && *text ? text : NULL;
}

static bool parse_number(const char *text, int64_t most, int64_t *number)
{
	char *end;

	*number = strtoll(text, &end, 10);
	return end != text && !end[strspn(end, " ")] && *number >= 0 && *number <= most;
}

bool ruby_bench_has_ractor_counts(void)
{
	return value_of(RACTORS_VARIABLE);
}

struct error *ruby_bench_repeat_for_ractor_counts(struct benchmarks *benchmarks)
{
	const char *list = value_of(RACTORS_VARIABLE) ?: DEFAULT_RACTORS;
	CLEANUP_FREE char *copy = must_strdup(list);
	bool wanted[MOST_RACTORS + 1] = { 0 };
	int64_t count;

	for (char *rest = copy; rest;) {
		if (!parse_number(strsep(&rest, ","), MOST_RACTORS, &count))
			return error_new(RACTORS_VARIABLE " must be counts from 0 to %d, such as "
							  "0,2,4, not '%s'",
					 MOST_RACTORS, list);
		wanted[count] = true;
	}

	CLEANUP(benchmark_deinit) struct benchmark plain = benchmarks->items[--benchmarks->count];
	for (count = 0; count <= MOST_RACTORS; count++) {
		if (!wanted[count])
			continue;
		char *digits = must_format("%" PRId64, count);

		*ARRAY_PUSH(*benchmarks) = (struct benchmark){ .name = ruby_bench_name_with_ractors(
								       plain.name, digits),
							       .script = must_strdup(plain.script),
							       .ractors = digits,
							       .unpinned = true };
	}
	return NULL;
}

struct error *ruby_bench_plan_iterations(struct benchmark *benchmark)
{
	int64_t warmup = benchmark->ractors ? DEFAULT_RACTOR_WARMUP : DEFAULT_WARMUP;
	int64_t least = benchmark->ractors ? MOST_ITERATIONS : DEFAULT_ITERATIONS;
	int64_t seconds = DEFAULT_SECONDS, most_in_ractors = DEFAULT_RACTOR_ITERATIONS;
	const struct {
		const char *name;
		int64_t *number;
	} variables[] = { { "WARMUP_ITRS", &warmup },
			  { "MIN_BENCH_ITRS", &least },
			  { "MIN_BENCH_TIME", &seconds },
			  { "MAX_BENCH_ITRS", &most_in_ractors } };

	for (size_t i = 0; i < ARRAY_SIZE(variables); i++) {
		const char *text = value_of(variables[i].name);

		if (text && !parse_number(text, MOST_ITERATIONS, variables[i].number))
			return error_new("%s must be a whole number from 0 to %d, not '%s'",
					 variables[i].name, MOST_ITERATIONS, text);
	}
	/* ruby-bench's Ractor harness goes by counts alone. */
	if (benchmark->ractors) {
		least = measure_min(least, most_in_ractors);
		seconds = 0;
	}
	benchmark->iterations =
		(struct iteration_plan){ (size_t)warmup, (size_t)measure_max(1, least),
					 seconds * NS_PER_S };
	return NULL;
}
