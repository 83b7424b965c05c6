/* The environment variables with which ruby-bench's users set iterations and Ractors. */
#pragma once

#include "bench/benchmark.h"

#define MOST_ITERATIONS 1000000

/* Whether RUBY_BENCH_RACTORS is set. */
bool ruby_bench_has_ractor_counts(void);

/* Replaces the last benchmark by one for each count of Ractors. */
[[nodiscard]] struct error *ruby_bench_repeat_for_ractor_counts(struct benchmarks *benchmarks);

/* Sets its iterations from the variables, or else to the defaults. */
[[nodiscard]] struct error *ruby_bench_plan_iterations(struct benchmark *benchmark);
