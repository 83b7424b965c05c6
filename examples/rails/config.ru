# frozen_string_literal: true

require_relative "app"

$stdout.sync = true

# Logs each request: milliseconds, worker, start, end, and the worker's collections so far.
run(lambda do |env|
  start = Time.now
  response = Shop.call(env)
  finish = Time.now
  minor = GC.stat(:minor_gc_count)
  major = GC.stat(:major_gc_count)
  printf("%.1f ms pid %d from %s to %s minor %d major %d\n", (finish - start) * 1000, Process.pid,
         start.strftime("%T.%6N"), finish.strftime("%T.%6N"), minor, major)
  response
end)
