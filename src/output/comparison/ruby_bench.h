/* Results as the JSON of ruby-bench's run_benchmarks.rb, which the scripts in its misc/ read. */
#pragma once

#include "compare/results.h"

#define RUBY_BENCH_FORMAT_NAME "ruby-bench"

/*
 * That format has one process for each side and benchmark. So the measured iterations of all rounds
 * are joined, memory is their mean, and warm-up and the JIT's statistics are the first round's.
 */
json_t *ruby_bench_json(const struct results *results);
