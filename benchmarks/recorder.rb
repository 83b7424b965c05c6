# frozen_string_literal: true

# The recorder under a storm of pauses, its memory, and the speed of `report`. If
# PAUSEWATCH_BASELINE names another pausewatch, such as the last release, that is measured too.

# The worst case: every pause is a whole collection, with five events and two rows.
STORM = "Integer(ARGV[0]).times { GC.start(full_mark: false) }"
FORKED_STORMS = "16.times { fork { #{STORM} } }; Process.waitall"
RUBY = [RbConfig.ruby, "--disable-gems"].freeze
TOOLS = { "this" => "pausewatch", "baseline" => ENV.fetch("PAUSEWATCH_BASELINE", nil) }.compact.freeze

# Returns the recorder's own peak, summary included; `time` would give the larger of it and Ruby.
def recorder_peak_mb(tool, file, *command)
  pid = spawn(tool, "record", "-o", file, "--max-size", "4G", "--", *command, err: File::NULL)
  peak = 0
  until Process.wait(pid, Process::WNOHANG)
    peak = [peak, peak_resident_mb(pid)].max
    sleep 0.01
  end
  peak
end

# Runs the commands in turn, five times over, and returns the median CPU time of each.
def median_cpu_seconds(commands)
  rounds = Array.new(5) { commands.transform_values { |command| cpu_seconds { run(*command) } } }
  commands.to_h { |name, _| [name, median(rounds.map { |round| round[name] })] }
end

TOOLS.each do |name, tool|
  one = recorder_peak_mb(tool, "#{name}.pause", *RUBY, "-e", STORM, "3000000")
  many = recorder_peak_mb(tool, "many.pause", *RUBY, "-e", FORKED_STORMS, "10000")
  total = report("#{name}.pause")["total"]
  puts format("%s: %d pauses at %.0f a second, %d events dropped; recorder's peak %.1f MB, and %.2f MB " \
              "for each further process", name, total["pauses"]["count"],
              1000 * total["pauses"]["count"] / total["elapsed_ms"], total["dropped_events"],
              one, (many - one) / 16)
end

p99 = "SELECT wall_ns FROM pauses ORDER BY wall_ns LIMIT 1 OFFSET (SELECT count(*) * 99 / 100 FROM pauses)"
times = median_cpu_seconds(
  **TOOLS.to_h { |name, tool| ["#{name}: report", [tool, "report", "#{name}.pause"]] },
  "this: report on one second" => %w[pausewatch report --since 10s --until 11s this.pause],
  "sqlite3: the p99 alone" => ["sqlite3", "this.pause", p99]
)
times.each do |name, time|
  puts format("%s: %.3f s of CPU time, %.3f times the whole report", name, time, time / times["this: report"])
end
