# The program's own signals arrive once each, and its waits are not cut short.
got = Queue.new
%w[USR1 PROF ALRM].each { |name| trap(name) { got << name } }
%w[USR1 PROF ALRM].cycle(10) do |name|
  Process.kill(name, $$)
  50_000.times { Object.new }
  got.pop == name or abort "not #{name}"
end
start = Process.clock_gettime(Process::CLOCK_MONOTONIC)
IO.select(nil, nil, nil, 0.05)
p got.size, Process.clock_gettime(Process::CLOCK_MONOTONIC) - start >= 0.05
Process.kill("TERM", $$)
sleep
