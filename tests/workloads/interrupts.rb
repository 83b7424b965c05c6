# Sends exceptions and kills to busy threads, among idle ones, and counts those that never arrive.
# Usage: ruby interrupts.rb TIMEOUTS KILLS IDLE_THREADS
require "timeout"
timeouts, kills, idle = ARGV.map { |count| Integer(count) }

def now
  Process.clock_gettime(Process::CLOCK_MONOTONIC)
end

def spin(seconds)
  start = now
  nil while now - start < seconds
end

Array.new(idle) { Thread.new { sleep } }
Thread.current.priority = -3 # Shorter turns, and so more trials a second.
Fiber[:request] = 1 if Fiber.respond_to?(:[]=)

lost_timeouts = timeouts.times.count do
  Timeout.timeout(0.001 + (rand * 0.004)) { spin(10) }
  true
rescue Timeout::Error
  false
end
lost_kills = kills.times.count do
  thread = Thread.new { spin(10) || :outlived }
  sleep 0.002
  thread.kill.value == :outlived
end
puts "lost #{lost_timeouts} timeouts and #{lost_kills} kills"
