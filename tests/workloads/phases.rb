# frozen_string_literal: true

# Ground truth for objects by line and class, where pauses give no even chances to sample: the
# objects are of three sizes, come in long runs, and fill a large heap that GC.start has just swept.
# Usage: ruby phases.rb [ROUNDS]

Small = Class.new
Wide = Struct.new(*:a..:l)
csv = "word," * 3000
kept = Array.new(200_000) { Object.new }
Integer(ARGV.fetch(0, 30)).times do
  GC.start(full_mark: false)
  90_000.times { Small.new } # share 60 phases
  45_000.times { Wide.allocate } # share 30 phases
  5.times { csv.split(",") } # share 10 phases
end
kept.clear
