# Does what a profiler could disturb, and prints only what must be the same in every run.
# It prints a line, and waits for one to begin.
require "timeout"

def churn(count)
  count.times { |i| "garbage #{i}" }
end

def timeouts
  Array.new(10).count do
    Timeout.timeout(0.005) { loop { churn(100) } }
  rescue Timeout::Error
    true
  end
end

def kills
  Array.new(10).count do
    started = Queue.new
    thread = Thread.new { loop { started << churn(100) } }
    started.pop
    thread.kill.join
  end
end

def signals
  arrived = Queue.new
  trap("USR1") { arrived << true }
  Array.new(10).count { Process.kill("USR1", Process.pid) && arrived.pop }
end

class Busy
  def work
    churn(2000)
  end
end

def use_and_drop_objects
  Array.new(10) do
    object = Busy.new
    object.work
    java.lang.ref.WeakReference.new(object)
  end
end

def still_alive(dropped)
  100.times do
    java.lang.System.gc
    break if dropped.none?(&:get)

    sleep 0.05
  end
  dropped.count(&:get)
end

$stdout.sync = true
puts "waiting"
$stdin.gets
at_exit { warn "at_exit" }
puts "timeouts #{timeouts}", "kills #{kills}", "signals #{signals}"
puts "alive #{still_alive(Thread.new { use_and_drop_objects }.value)}"
exit 3
