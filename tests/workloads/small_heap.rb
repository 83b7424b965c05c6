# frozen_string_literal: true

# Every minor collection scans the whole large array, since it keeps getting young objects, and the
# heap is small. So a larger heap saves most of the pause time.
require "harness"

slots = Array.new(1_000_000)
run_benchmark(5) { 60_000.times { |i| slots[0] = i.to_s } }
