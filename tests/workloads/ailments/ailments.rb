# frozen_string_literal: true

# ailments.rb NAME: a program with one planted fault, or a healthy one.
def compute(seconds)
  stop = Process.clock_gettime(Process::CLOCK_MONOTONIC) + seconds
  (1..20_000).sum { |i| i * i } while Process.clock_gettime(Process::CLOCK_MONOTONIC) < stop
end

kept = []
case ARGV[0]
when "explicit_gc"
  kept = Array.new(100_000) { Object.new }
  60.times { GC.start }
when "malloc_pressure"
  kept = Array.new(50_000) { [] }
  3000.times { kept[0] = "x" * 500_000 }
when "heap_still_growing"
  1_500_000.times do
    kept << []
    Object.new
  end
when "frequent_majors"
  # Each batch lives through three collections, which makes it old on every Ruby, and then dies.
  # Only majors read the large array, which makes them dear.
  kept = Array.new(8) { [] } << Array.new(4_000_000, "")
  120.times do |i|
    kept[i % 8] = Array.new(20_000) { [] }
    80_000.times { Object.new }
  end
when "allocation_rate"
  8_000_000.times { [Object.new] }
when "starved"
  # Each fault alone explains less of the pauses than the waiting does.
  kept = Array.new(300_000) { [] }
  6.times do
    400_000.times { Object.new }
    GC.start
  end
when "idle" then sleep 1.2
when "computes" then compute(1.2)
else abort "no such program"
end
puts kept.size
