# frozen_string_literal: true

# Our counts and CPU times on churn.rb, as a ratio to the runtime's own in the same run.
RUBIES.each do |ruby|
  out, = run("pausewatch", "record", "--", ruby, workload("churn.rb"))
  own = JSON.parse(out)["block"]
  ours = report["total"]
  phases = %w[mark sweep].select { |phase| own["#{phase}_ms"] }.map do |phase|
    format(", %s %.3f", phase, ours[phase]["cpu_ms"] / own["#{phase}_ms"])
  end
  puts format("Ruby %s: %d of %d collections; CPU time / Ruby's own: total %.3f%s",
              version_of(ruby), ours["collections"]["count"], ours["own"]["count"],
              ours["pauses"]["cpu_ms"] / ours["own"]["total_time_ms"], phases.join)
end
