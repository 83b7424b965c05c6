# frozen_string_literal: true

# One line causes every collection of the loop, by its bytes. The next line meets most of the pauses.
GC.disable
kept = Array.new(200_000) { |number| [number.to_s] }
GC.enable
3.times { GC.start } # explicit
200.times do
  kept[0] = "x" * 8_000_000 # guilty
  500.times { Object.new } # innocent
end
