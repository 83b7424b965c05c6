# frozen_string_literal: true

# Ground truth for bytes by line. In each round the marked lines take 600, 300 and 100 kB from
# malloc, one line keeps 20 kB, and the line that makes the most objects takes nothing.
# Usage: ruby bytes.rb [ROUNDS]

kept = []
Integer(ARGV.fetch(0, 2000)).times do |round|
  600.times { "a" * 1000 } # share 60 bytes
  30.times { "b" * 10_000 } # share 30 bytes
  Array.new(1) { "c" * 1_000_000 } if (round % 10).zero? # share 10 bytes
  kept << ("d" * 20_000) # the leak
  1000.times { Object.new } # share 0 bytes
end
GC.start
kept.clear
