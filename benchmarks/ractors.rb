# frozen_string_literal: true

# The CPU time that recording adds to a Ractor's life, where each Ractor has its own heap.

RACTORS = 1000
PROGRAM = "cpu = -> { Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID) }; start = cpu.call
           #{RACTORS}.times { Ractor.new { 1 }.value }; print cpu.call - start"

def microseconds_each(*command)
  1e6 * Float(IO.popen([*command, "-W0", "-e", PROGRAM], err: File::NULL, &:read)) / RACTORS
end

RUBIES.each do |ruby|
  next unless system(ruby, "-e", "exit RUBY_VERSION >= '4.1'")

  trials = Array.new(9) { [microseconds_each(ruby), microseconds_each("pausewatch", "record", "--", ruby)] }
  alone, recorded = trials.transpose.map { |values| median(values) }
  puts format("%s: an empty Ractor takes %.0f µs of CPU time alone and %.0f µs recorded, %.2f times as much",
              ruby, alone, recorded, recorded / alone)
end
