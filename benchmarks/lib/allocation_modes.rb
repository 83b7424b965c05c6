# frozen_string_literal: true

# Runs under cachegrind, for allocations.rb. Each mode gets a fork of one warm process, so all start
# with the same heap. A process that exits leaves its count so far in the file COUNTS.PID.
# Usage: ruby --disable=rubyopt allocation_modes.rb garbage|redmine COUNTS
PROGRAM, COUNTS = ARGV.shift(2)
LOADER = ENV.fetch("RUBYOPT")[/-r(\S+)/, 1]
STACKPROF = Gem.find_files("stackprof.rb").any? && require("stackprof")

# Returns one round of the program's work, and the rounds to measure.
def garbage
  ARGV.replace(["0"])
  load File.expand_path("../../tests/workloads/garbage.rb", __dir__)
  random = Random.new(1)
  [-> { round(random) }, 4000]
end

def redmine
  ENV["RAILS_ENV"] = "production"
  require "./config/environment"
  client = Rack::MockRequest.new(Rails.application)
  paths = %w[/projects/shop /login /issues/30 /issues.json /projects/shop/issues]
  [-> { paths.each { |path| client.get(path).ok? or abort "#{path} failed" } }, 3]
end

def instructions_so_far
  child = Process.wait(fork { exit! })
  Integer(File.read("#{COUNTS}.#{child}")[/^summary: (\d+)/, 1])
end

# The first few million objects are sampled more densely than those of a long run. Redmine would
# take minutes to make so many, so empty arrays stand in for them.
def warm_up(work, rounds)
  return rounds.times { work.call } unless PROGRAM == "redmine"

  3_000_000.times { [] }
  2.times { work.call }
end

def measure(work, rounds)
  warm_up(work, rounds)
  GC.start
  before = [instructions_so_far, GC.count]
  rounds.times { work.call }
  { instructions: instructions_so_far - before[0], collections: GC.count - before[1] }
end

def in_fork
  IO.pipe do |reader, writer|
    Process.wait(fork { writer.binmode.write(Marshal.dump(yield)) && exit! })
    writer.close
    Marshal.load(reader.binmode) # rubocop:disable Security/MarshalLoad
  end
end

modes = {
  plain: -> {},
  record: -> { ENV.delete("PAUSEWATCH_ALLOCATIONS") && require(LOADER) },
  allocations: -> { require(LOADER) }
}
modes[:stackprof] = -> { StackProf.start(mode: :object, interval: 4096) } if STACKPROF
work, rounds = send(PROGRAM)
2.times { work.call }
results = modes.transform_values { |start| in_fork { start.call.then { measure(work, rounds) } } }
require "json"
puts JSON.generate(results)
