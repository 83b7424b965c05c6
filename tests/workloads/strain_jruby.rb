# Does what is hardest on a JVM profiler, and checks its own results, until the file "stop" exists.
require "java"

def descend(depth)
  descend(depth + 1) + 1
end

def overflow
  descend(0)
  abort "the stack did not overflow"
rescue SystemStackError, java.lang.StackOverflowError
  nil
end

# JRuby compiles each such method into a class of its own, which is then unloaded.
def short_lived_code(number)
  source = "def add(x); (1..20).sum { |i| i * x } + #{number}; end"
  object = Class.new { class_eval(source) }.new
  300.times { |x| abort "wrong sum" unless object.add(x) == (210 * x) + number }
end

def fibers
  letters = Fiber.new { 200.times { |i| Fiber.yield(i.to_s * 50) } }
  200.times { |i| abort "wrong text" unless letters.resume == i.to_s * 50 }
  letters.resume
end

$stdout.sync = true
puts Process.pid
round = 0
until File.exist?("stop")
  round += 1
  [
    Thread.new { 5.times { |i| short_lived_code(round + i) } },
    Thread.new { fibers },
    Thread.new { overflow },
    Thread.new { Array.new(50_000) { |i| "garbage #{i}" }.sort }
  ].each(&:join)
  java.lang.System.gc if (round % 10).zero?
end
puts "sound"
