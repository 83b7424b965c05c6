# All that makes sampling hard, at once: threads, fibers, eval, dying classes, stack overflow,
# compaction, forks and C code without the VM lock. It checks its results, and prints "sound".
# Usage: ruby hostile.rb CPU_SECONDS
require "zlib"
Thread.abort_on_exception = true

def deep(depth)
  deep(depth + 1) + 1
end

def check(what, actual, expected)
  abort "#{what}: #{actual} is not #{expected}" unless actual == expected
end

BYTES = Random.new(1).bytes(200_000)
# Ruby 3.2 crashes by itself, now and then, if it compacts while zlib runs without the VM lock.
ZLIB_OR_COMPACTION = Mutex.new
JOBS = [
  -> { 20.times { check :fibers, Enumerator.new { |out| 50.times { |i| out << i } }.then { |e| 50.times.sum { e.next } }, 1225 } },
  -> { 50.times { |i| check :eval, eval("def (Object.new).x; end; (1..200).sum { |n| n + #{i} }"), 20_100 + (200 * i) } },
  -> { 50.times { check :class, Class.new { class_eval("def go(n); n < 2 ? n : go(n - 1) + go(n - 2); end") }.new.go(12), 144 } },
  -> { begin; deep(0); rescue SystemStackError; nil; end },
  -> { check :zlib, ZLIB_OR_COMPACTION.synchronize { Zlib.inflate(Zlib.deflate(BYTES)) }, BYTES },
  -> { check :threads, Array.new(3) { Thread.new { 2000.times.sum { |i| i.to_s.size } } }.sum(&:value), 20_670 },
  -> { 500.times { Integer("x") rescue nil } }
].freeze

def running?
  Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID) < Float(ARGV.fetch(0))
end

workers = Array.new(2) { |n| Thread.new { JOBS.rotate(n * 3).each(&:call) while running? } }
# One round at least: a slow start can use up the seconds.
loop do
  JOBS.each(&:call)
  ZLIB_OR_COMPACTION.synchronize { GC.compact }
  Process.wait(fork { exit!(JOBS[2].call == 50) })
  check :fork, $?.success?, true
  break unless running?
end
workers.each(&:join)
puts "sound"
