# frozen_string_literal: true

# How long `heap -p` stops a program beside ObjectSpace.dump_all, and its time and memory.
# HEAP_MILLIONS lists the sizes of heap; the default is "3", and "3 30" needs 6 GB.

# The longest gap between two readings of the clock covers all that the program was held up by.
# The longest gap in its CPU time leaves out the waits for a processor on a busy machine.
PROGRAM = <<~'RUBY'
  require "objspace"
  $stdout.sync = true
  Order = Struct.new(:name, :lines)
  ORDERS = Array.new(Integer(ARGV[0]) / 4) { |i| Order.new("order #{i}", ["line #{i}"]) }
  GC.start
  CLOCKS = [Process::CLOCK_MONOTONIC, Process::CLOCK_THREAD_CPUTIME_ID]
  clocks = -> { CLOCKS.map { Process.clock_gettime(_1, :float_millisecond) } }
  gaps = [0, 0]
  trap(:USR1) { puts gaps.join(" "); gaps = [0, 0] }
  trap(:USR2) { File.open("dump.json", "w") { |file| ObjectSpace.dump_all(output: file) }; puts "dumped" }
  puts $$
  last = clocks.call
  loop do
    sleep 0.001
    times = clocks.call
    gaps = gaps.zip(times, last).map { |gap, time, before| [gap, time - before].max }
    last = times
  end
RUBY

def gaps_ms(target)
  sleep 0.05
  Process.kill(:USR1, target.pid)
  target.gets.split.map(&:to_f)
end

# The memory that the program's copy shares with nothing, at its largest while the block runs.
def peak_mb_of_copy(pid)
  peak = 0
  watcher = Thread.new do
    loop do
      copy = File.read("/proc/#{pid}/task/#{pid}/children").to_i
      sleep 0.1
      peak = [peak, File.read("/proc/#{copy}/smaps_rollup")[/Private_Dirty:\s*(\d+)/, 1].to_i].max
    rescue Errno::ENOENT, Errno::ESRCH
      next
    end
  end
  yield
  watcher.kill.join
  peak / 1024.0
end

def snapshot(target)
  answer = nil
  gaps_ms(target)
  copy = peak_mb_of_copy(target.pid) do
    answer = run("/usr/bin/time", "-f", "%e %U %S %M", "-o", "cost",
                 "pausewatch", "heap", "-f", "json", "--timeout", "10m", "-p", target.pid.to_s)
  end
  heap = JSON.parse(answer.first)
  abort "the largest holder is not ORDERS" unless heap["holders"][0]["path"] == "ORDERS"
  wall, user, system, peak_kb = File.read("cost").split.map(&:to_f)
  stopped = heap["snapshots"][0]["stopped_ms"]
  [heap["objects"], stopped, *gaps_ms(target), wall, user + system, peak_kb / 1024, copy]
end

sizes = ENV.fetch("HEAP_MILLIONS", "3").split.map(&:to_i)
sizes.product(RUBIES.values_at(0, -1).uniq).each do |millions, ruby|
  IO.popen([ruby, "-e", PROGRAM, (millions * 1_000_000).to_s]) do |target|
    target.gets
    figures = Array.new(millions > 3 ? 1 : 5) { snapshot(target) }.transpose.map { |values| median(values) }
    puts format("Ruby %s, %d objects: stopped %.1f ms by our count, longest gap %.1f ms (%.1f ms of CPU); " \
                "answer in %.2f s (%.2f s of our CPU), %.0f MB, and %.0f MB for the copy",
                version_of(ruby), *figures)
    next if millions > 3

    Process.kill(:USR2, target.pid)
    target.gets
    dump = gaps_ms(target)
    puts format("  dump_all: gap %.0f ms (%.0f ms of CPU), %.0f (%.0f) times ours; %.0f MB, read in %.1f s",
                *dump, dump[0] / figures[2], dump[1] / figures[3],
                File.size("dump.json") / 1e6, seconds { run("pausewatch", "heap", "dump.json") })
  ensure
    Process.kill(:KILL, target.pid)
  end
end
