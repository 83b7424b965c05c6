# frozen_string_literal: true

# memory_trends.rb KIND: seven seconds of one kind of growth, in steps that mostly sleep.
require "fiddle" if ARGV[0] == "holes"

STEPS = 35
FILLING = "x" * 40_000
kept = ARGV[0] == "slight" ? Array.new(400_000) { Object.new } : []
step = {
  "steady" => proc { Array.new(2000) { "x" * 100 } },
  "objects" => proc { kept << Array.new(3000) { Object.new } },
  "slight" => proc { kept << Array.new(800) { Object.new } },
  "bytes" => proc { kept << ("x" * 1_000_000) },
  "cache" => proc { |n| kept << ("x" * 2_000_000) << Array.new(9000) { Object.new } if n < STEPS / 3 },
  # Each block is cut down to a stub, which keeps the holes apart. No later block fits into one.
  "holes" => proc do |n|
    blocks = Array.new(20) { Fiddle.malloc(40_000 + (n * 2000)) }
    blocks.each { |block| Fiddle::Pointer.new(block)[0, 40_000] = FILLING }
    blocks.each { |block| Fiddle.realloc(block, 16) }
  end
}.fetch(ARGV[0])

start = Process.clock_gettime(Process::CLOCK_MONOTONIC)
STEPS.times do |n|
  step.call(n)
  GC.start
  sleep [start + ((n + 1) * 0.2) - Process.clock_gettime(Process::CLOCK_MONOTONIC), 0].max
end
sleep 0.5
puts File.read("/proc/self/status")[/VmRSS:\s*(\d+)/, 1].to_i * 1024
