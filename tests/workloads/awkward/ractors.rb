# Ractors pass messages, raise, collect side by side, and are still at work when the program ends.
Warning[:experimental] = false

def result(ractor)
  ractor.respond_to?(:value) ? ractor.value : ractor.take
end

GC.start
workers = Array.new(3) do |n|
  Ractor.new(n) do |id|
    words = Array.new(60_000) { |i| "w#{i}" }
    GC.start if id == 1
    [id, words.sum(&:size), Ractor.receive, Thread.list.size]
  end
end
workers.each { |worker| worker << "hello" }
workers.each { |worker| p result(worker) }
begin
  result(Ractor.new do
    Thread.current.report_on_exception = false
    raise ArgumentError, "inside"
  end)
rescue Ractor::RemoteError => e
  p e.cause
end
# Ruby 3 can crash by itself if a Ractor runs while the program ends.
if RUBY_VERSION >= "4"
  p result(Ractor.new { result(Ractor.new { Array.new(50_000) { [] }.size }) })
  2.times { Ractor.new { loop { Array.new(1000) { +"" } } } }
  sleep 0.02
end
exit 3
