# frozen_string_literal: true

# What `tune` proves with its default limits. PAUSEWATCH_BENCH_REDMINE names a folder with Redmine and a
# benchmark.rb that makes requests; that part takes ten minutes.
def tune(*arguments, **options)
  JSON.parse(run("pausewatch", "tune", "--format", "json", *arguments, **options).first)
end

def show(name, *arguments, **options)
  tuning = nil
  took = seconds { tuning = tune(*arguments, **options) }
  return puts format("%s: nothing in %.0f s. %s", name, took, tuning["reason"]) if tuning["settings"].empty?

  rows = tuning["comparisons"].to_h { |row| [row["metric"], row] }
  puts format("%s: %.2f times less pause time (%.2f to %.2f), %d rounds, %+.1f%% peak RSS, in %.0f s: %s",
              name, *rows["pause_per_iteration"].values_at("ratio", "low", "high", "rounds"),
              (100 / rows["peak_rss"]["ratio"]) - 100, took, tuning["settings_text"])
  worst = tuning["worst_case_gain"]
  puts format("  with a major that was put off: %.2f times", worst) if worst
end

run("ghc", "-v0", "-O", "-rtsopts", "-outputdir", ".", "-o", "tree", workload("Tree.hs"))
show("Tree.hs", "-e", "./tree")

run("javac", "-d", ".", workload("Churn.java"))
show("Churn.java with -Xmn4m", "-e", "java -Xmn4m Churn 3")

File.write("calm.rb", <<~RUBY)
  require "harness"
  run_benchmark(5) { (1..200_000).reduce { |sum, i| (sum + (i * i)) % 1009 }.to_s }
RUBY
empty = nil
took = seconds { empty = 10.times.count { tune("calm.rb")["settings"].empty? } }
puts format("a program that hardly allocates: nothing recommended in %d runs of 10, %.0f s each",
            empty, took / 10)

if ENV["PAUSEWATCH_BENCH_REDMINE"]
  show("Redmine", "benchmark.rb", chdir: ENV["PAUSEWATCH_BENCH_REDMINE"])
else
  puts "Redmine: skipped, since PAUSEWATCH_BENCH_REDMINE is not set"
end
