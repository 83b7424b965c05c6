# Ractors that collect side by side. Prints each one's own count of collections, as JSON.
# With "wait", two of them are there already when it prints its id and waits for a line.
require "json"
Warning[:experimental] = false
$stdout.sync = true

def account
  stat = GC.stat
  [Ractor.current.inspect[/#(\d+)/, 1].to_i, stat[:count], stat[:major_gc_count]]
end

def work(rounds, globals)
  before = account
  kept = Array.new(rounds) { Array.new(20_000) { Object.new }.first }
  globals.times { GC.start }
  kept.clear
  id, count, major = account
  { id: id, collections: count - before[1], major: major - before[2], total: count, globals: globals }
end

def start(rounds, globals)
  Ractor.new(rounds, globals) { |*job| Ractor.receive && work(*job) }
end

globals = Integer(ENV.fetch("GLOBALS", 0))
workers = [start(30, 0), start(60, globals)]
if ARGV[0] == "wait"
  puts Process.pid
  $stdin.gets
end
workers += [start(45, 0), start(0, 0)]
workers.each { |worker| worker << true }
File.write("ractors.json", JSON.generate(workers.map(&:value)))
