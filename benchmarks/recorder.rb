# frozen_string_literal: true

# The recorder under a storm of pauses, its memory, and the speed of `report`.

# The worst case: every pause is a whole collection, with five events and two rows.
STORM = "Integer(ARGV[0]).times { GC.start(full_mark: false) }"

# Returns the recorder's own peak, summary included; `time` would give the larger of it and Ruby.
def recorder_peak_mb(*command)
  pid = spawn("pausewatch", "record", "--", *command, err: File::NULL)
  peak = 0
  until Process.wait(pid, Process::WNOHANG)
    peak = [peak, peak_resident_mb(pid)].max
    sleep 0.01
  end
  peak
end

ruby = [RbConfig.ruby, "--disable-gems"]
one = recorder_peak_mb(*ruby, "-e", STORM, "1000000")
total = report["total"]
puts format("%d pauses at %.0f a second: %d events dropped, recorder's peak %.1f MB",
            total["pauses"]["count"], 1000 * total["pauses"]["count"] / total["elapsed_ms"],
            total["dropped_events"], one)

ours = median(Array.new(5) { seconds { run("pausewatch", "report") } })
sql = "SELECT wall_ns FROM pauses ORDER BY wall_ns LIMIT 1 OFFSET (SELECT count(*) * 99 / 100 FROM pauses)"
theirs = median(Array.new(5) { seconds { run("sqlite3", "pausewatch.pause", sql) } })
puts format("report on them: %.2f s, %.2f times what sqlite3 takes for the p99 alone", ours, ours / theirs)

many = recorder_peak_mb(*ruby, "-e", "16.times { fork { #{STORM} } }; Process.waitall", "10000")
puts format("16 more processes: %.2f MB each", (many - one) / 16)
