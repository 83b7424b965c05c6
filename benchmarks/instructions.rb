# frozen_string_literal: true

# Instructions that the target runs with the agent, as a ratio to without it, loading included.
# One collection more or fewer outweighs the hooks, so each run's count is shown too.
def instructions_and_collections(prefix, *command)
  out, err = run(*prefix, "valgrind", "--tool=cachegrind", "--cache-sim=no", "--branch-sim=no",
                 "--cachegrind-out-file=/dev/null", *command)
  [err[/I\s+refs:\s+([\d,]+)/, 1].delete(",").to_f,
   JSON.parse(out.lines.last)["process"].values_at("minor", "major").sum]
end

RUBIES.product([["churn.rb", "3"], ["symbols.rb", "150"]]).each do |ruby, (name, size)|
  (plain, plain_count), (traced, traced_count) = [[], %w[pausewatch record --]].map do |prefix|
    Thread.new { instructions_and_collections(prefix, ruby, workload(name), size) }
  end.map(&:value)
  puts format("Ruby %s, %s: %+.2f%% of %.1f billion, in %d collections against %d",
              version_of(ruby), name, 100 * ((traced / plain) - 1), plain / 1e9, traced_count, plain_count)
end
