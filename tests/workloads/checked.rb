# A threaded, forking program that checks its own results, to be attached to again and again.
# It prints its process id, runs until the file "stop" appears, and then prints "sound".
$stdout.sync = true
Thread.abort_on_exception = true

def now
  Process.clock_gettime(Process::CLOCK_MONOTONIC)
end

def work
  (1..3000).sum { |i| Math.sqrt(i) * "#{i}".reverse.to_f }
end

def until_stopped
  Thread.new { yield until File.exist?("stop") }
end

expected = work
signals = Queue.new
trap(:USR1) { signals << true }
reader, writer = IO.pipe
blocked = Thread.new { reader.readpartial(4) }

threads = [
  until_stopped { work == expected or abort "wrong result" },
  until_stopped do
    start = now
    sleep 0.02
    now - start >= 0.02 or abort "woke early"
  end,
  until_stopped do
    Process.kill(:USR1, $$)
    signals.pop
  end,
  until_stopped do
    Process.wait(fork { exit!(work == expected) })
    $?.success? or abort "a child failed: #{$?}"
    sleep 0.05
  end
]
puts $$
work == expected or abort "wrong result" until File.exist?("stop")
threads.each(&:join)
writer.write("done")
puts blocked.value == "done" ? "sound" : "wrong read"
