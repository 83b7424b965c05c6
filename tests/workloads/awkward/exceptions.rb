# Exceptions, kills and throws arrive, with their causes, while the program computes and allocates.
require "timeout"
Thread.report_on_exception = false
Thread.current.priority = -3
Fiber[:request] = 1 if Fiber.respond_to?(:[]=)
idle = Array.new(50) { Thread.new { sleep } }
busy = -> { 30_000_000.times { "x" * 30 } && :finished }

p(Array.new(10) { Timeout.timeout(0.002) { busy.call } rescue $!.class }.tally)
p(Array.new(10) do |round|
  started = Queue.new
  thread = Thread.new { started << true; busy.call }
  started.pop
  round.even? ? thread.kill : thread.raise(IOError)
  thread.value rescue $!.class
end.tally)
begin
  raise KeyError, "first"
rescue KeyError
  200_000.times { Object.new }
  p $!
end
idle.each(&:kill).each(&:join)
raise ArgumentError, "the end"
