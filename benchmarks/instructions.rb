# frozen_string_literal: true

# Instructions that the target runs with the agent, as a ratio to without it, loading included.
def instructions(prefix, *command)
  _, err = run(*prefix, "valgrind", "--tool=cachegrind", "--cache-sim=no", "--branch-sim=no",
               "--cachegrind-out-file=/dev/null", *command)
  err[/I\s+refs:\s+([\d,]+)/, 1].delete(",").to_f
end

RUBIES.product([["churn.rb", "3"], ["symbols.rb", "150"]]).each do |ruby, (name, size)|
  plain, traced = [[], %w[pausewatch record --]].map do |prefix|
    Thread.new { instructions(prefix, ruby, workload(name), size) }
  end.map(&:value)
  figures = report["total"]
  puts format("Ruby %s, %s: %+.2f%% of %.1f billion, in %d collections and %d pauses",
              version_of(ruby), name, 100 * ((traced / plain) - 1), plain / 1e9,
              figures["collections"]["count"], figures["pauses"]["count"])
end
