# frozen_string_literal: true

# Ground truth for allocations by line on JRuby, like Garbage.java. By the JVM's count, each
# string takes about 136 bytes more than its text.
# Usage: jruby garbage_jruby.rb ROUNDS

def round(kept)
  600.times { @sink = "a" * 1864 } # share 60 bytes
  30.times { @sink = "b" * 19_864 } # share 30 bytes
  @sink = "c" * 200_000 # share 10 bytes
  kept << ("d" * 50_000) # the leak
end

threads = java.lang.management.ManagementFactory.thread_mx_bean
allocated = com.sun.management.ThreadMXBean.java_class.get_method("getCurrentThreadAllocatedBytes")
$stdout.sync = true
puts Process.pid
$stdin.gets
@kept = []
before = allocated.invoke(threads)
Integer(ARGV[0]).times { round(@kept) }
puts allocated.invoke(threads) - before
java.lang.System.gc
