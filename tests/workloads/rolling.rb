# frozen_string_literal: true

# Outlives a rolling window. Early on it forks and fills KEPT. Then it works on other lines, and
# writes the time of each collection to collections.txt, until the file "stop" appears.
KEPT = []

def early
  KEPT << ("x" * 300_000) # kept
end

def late
  20_000.times.sum { |i| i.to_s.size } # late
end

40.times { early }
2.times { Process.wait(fork { GC.start }) }
GC.disable
File.open("collections.txt", "w") do |log|
  until File.exist?("stop")
    late
    log.puts Process.clock_gettime(Process::CLOCK_REALTIME, :nanosecond)
    GC.start
  end
end
