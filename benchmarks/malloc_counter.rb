# frozen_string_literal: true

# What bench's count of malloc's bytes adds to a loop that does little else than call malloc.
CALLS = 300_000
File.write("strings.rb", <<~RUBY)
  require "harness"
  half = "x" * 400
  run_benchmark(5) { #{CALLS}.times { half + half } }
RUBY
ruby = RUBIES.last
table = run(*%w[pausewatch bench --format json --clock cpu --metric time --rounds 12 --warmup 1 --bench 8],
            "-e", "off::env -u PAUSEWATCH_MALLOC_COUNTER #{ruby}", "-e", "on::env #{ruby}",
            "strings.rb").first
row = JSON.parse(table)["comparisons"].first
percents = row.values_at("ratio", "high", "low").map { |ratio| 100 * (1 / ratio - 1) }
puts format("counting adds %+.1f%% (%+.1f to %+.1f) to %.0f ns for each string", *percents,
            row["baseline_mean"] * 1e6 / CALLS)
