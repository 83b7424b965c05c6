# frozen_string_literal: true

# Time and memory until ready, beside bpftrace, and how long the target is held up.

def with_target(ruby, program)
  IO.popen([ruby, "-e", "$stdout.sync = true; puts $$; #{program}"], "r+") do |target|
    yield target.gets.to_i, target
  ensure
    Process.kill(:KILL, target.pid)
  end
end

# Returns the seconds until a line starts with "Ready!", and the peak memory a moment later.
def until_ready(*command)
  start = now
  IO.popen(command, err: %i[child out]) do |tool|
    nil until tool.readline.start_with?("Ready!")
    ready = now - start
    sleep 0.2
    peak = peak_resident_mb(tool.pid)
    Process.kill(:INT, tool.pid)
    tool.read
    [ready, peak]
  end
end

tools = { "bpftrace" => ["bpftrace", "-e", bpftrace_script], "agent" => %w[pausewatch record],
          "probes" => %w[pausewatch record --via probes] }
figures = tools.transform_values do |command|
  trials = Array.new(7) { with_target(RbConfig.ruby, "gets") { |pid| until_ready(*command, "-p", pid.to_s) } }
  trials.transpose.map { |values| median(values) }
end
figures.each do |name, (ready, peak)|
  puts format("%s: ready in %.1f ms, %.1f MB; bpftrace takes %.1f times as long and %.1f times as much",
              name, 1000 * ready, peak, figures["bpftrace"][0] / ready, figures["bpftrace"][1] / peak)
end

# The longest gap between two readings of the clock covers the stop and the loading of the agent.
GAPS = "trap(:USR1) { puts $gap; $gap = 0 }; $gap = 0; last = nil
        while (t = Process.clock_gettime(Process::CLOCK_MONOTONIC, :microsecond))
          $gap = t - last if last && t - last > $gap
          last = t
        end"
RUBIES.each do |ruby|
  gaps = Array.new(7) do
    with_target(ruby, GAPS) do |pid, target|
      [-> { sleep 0.1 }, -> { run("pausewatch", "record", "--duration", "0.1", "-p", pid.to_s) }].map do |act|
        act.call
        Process.kill(:USR1, pid)
        target.gets.to_i / 1000.0
      end
    end
  end.transpose
  puts format("Ruby %s: longest gap %.2f ms with an attach (worst of 7: %.2f), %.2f ms without",
              version_of(ruby), median(gaps[1]), gaps[1].max, median(gaps[0]))
end
