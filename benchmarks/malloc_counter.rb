# frozen_string_literal: true

# What bench's count of malloc's bytes adds to a loop of malloc and free. The loop makes no object,
# since the rhythm of collections changes with any extension that is loaded, and would drown this.
CALLS = 500_000
File.write("strings.rb", <<~RUBY)
  require "harness"
  piece = "x" * 800
  text = +""
  run_benchmark(5) { #{CALLS}.times { (text << piece).clear } }
RUBY
ruby = RUBIES.last
sides = ["-e", "off::env -u PAUSEWATCH_MALLOC_COUNTER #{ruby}", "-e", "on::env #{ruby}"]
table = run(*%w[pausewatch bench --format json --clock cpu --rounds 12 --warmup 1 --bench 8],
            "--metric", "time,allocated_bytes", *sides, "strings.rb").first
row = JSON.parse(table)["comparisons"].find { |each| each["metric"] == "time" }
percents = row.values_at("ratio", "high", "low").map { |ratio| 100 * (1 / ratio - 1) }
puts format("counting adds %+.1f%% (%+.1f to %+.1f) to %.0f ns for each call", *percents,
            row["baseline_mean"] * 1e6 / CALLS)
