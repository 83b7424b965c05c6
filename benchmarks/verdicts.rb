# frozen_string_literal: true

# Real comparisons: a planted change in lockstep and in series, then a Ruby against itself.
RUBY = RUBIES.last

def table(*arguments)
  JSON.parse(run("pausewatch", "bench", "--format", "json", *arguments).first)["comparisons"]
end

widths = [[], ["--serial"]].map do |order|
  rows = nil
  took = seconds do
    rows = table(*order, "--budget", "80s", "--warmup", "3", "--bench", "10", workload("roots.rb"),
                 "-e", "a::ROOTS=40000 #{RUBY}", "-e", "b::ROOTS=34000 #{RUBY}")
  end
  row = rows.find { |each| each["metric"] == "mark_per_minor" }
  puts format("%s: mark_per_minor %.3f (%.3f to %.3f), %s, %d rounds in %.0f s", order.first || "lockstep",
              *row.values_at("ratio", "low", "high", "verdict", "rounds"), took)
  Math.log(row["high"] / row["low"])
end
puts format("the lockstep interval is %.1f times narrower", widths[1] / widths[0])

File.write("garbage.rb", <<~RUBY)
  require "harness"
  kept = Array.new(50_000) { |i| "k\#{i}" }
  run_benchmark(5) { 100_000.times { |i| text = "x\#{i}"; kept[i % 50_000] = text if i % 10 == 0 } }
RUBY
false_tables = 40.times.count do
  table(*%w[--rounds 5 --warmup 2 --bench 8], "-e", "a::#{RUBY}", "-e", "b::#{RUBY}", "garbage.rb")
    .any? { |row| %w[better worse].include?(row["verdict"]) }
end
puts "a Ruby against itself: #{false_tables} of 40 tables had a verdict"
