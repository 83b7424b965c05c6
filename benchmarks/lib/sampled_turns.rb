# frozen_string_literal: true

# The program that benchmarks/sampling.rb measures: ruby sampled_turns.rb RBTREE WARM_UP_SECONDS SECONDS
#
# It does the same work in pairs of turns, one of which has the samplers' signals blocked. A sampler's
# clock waits for its handler to set it again, so it stands still during that turn. With
# JFR_PERIOD_MS, JFR samples, and is turned on and off instead.
require "json"

if RUBY_ENGINE == "jruby"
  require "ffi"
  module Libc
    extend FFI::Library
    ffi_lib FFI::Library::LIBC
    attach_function :pthread_sigmask, %i[int buffer_in pointer], :int
  end
  SET_MASK = Libc.method(:pthread_sigmask)
  THREADS = java.lang.management.ManagementFactory.thread_mx_bean
  CPU_CLOCK = -> { THREADS.current_thread_cpu_time }
else
  require "fiddle"
  SET_MASK = Fiddle::Function.new(Fiddle::Handle::DEFAULT["pthread_sigmask"], %i[int voidp voidp], :int)
  CPU_CLOCK = -> { Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID, :nanosecond) }
end

BLOCK = 0
UNBLOCK = 1
SIGNALS = [%w[URG PROF].sum { |name| 1 << (Signal.list.fetch(name) - 1) }].pack("Qx120").freeze
KEYS = 2000
TURN_NS = 50_000_000
HELPER_SECONDS = 4

JFR_PERIOD = (java.time.Duration.of_millis(Integer(ENV["JFR_PERIOD_MS"])) if ENV.key?("JFR_PERIOD_MS"))
JFR = JFR_PERIOD && Java::JdkJfr::Recording.new.tap(&:start)

def switch_jfr(on)
  on ? JFR.enable("jdk.ExecutionSample").with_period(JFR_PERIOD) : JFR.disable("jdk.ExecutionSample")
end

def turn(sampled, rounds)
  switch_jfr(sampled) if JFR
  start = CPU_CLOCK.call
  SET_MASK.call(sampled ? UNBLOCK : BLOCK, SIGNALS, nil)
  rounds.times { one_round(1) }
  CPU_CLOCK.call - start
ensure
  SET_MASK.call(BLOCK, SIGNALS, nil)
end

# The recorder, the agent's thread and JFR's.
def helpers_ns
  tasks = Dir["/proc/{self,#{Process.ppid}}/task/*"]
  tasks.sum do |task|
    File.read("#{task}/comm").start_with?("pausewatch", "JFR") ? File.read("#{task}/schedstat").to_i : 0
  rescue Errno::ENOENT, Errno::ESRCH
    0
  end
end

def for_cpu_seconds(seconds)
  start = CPU_CLOCK.call
  yield while CPU_CLOCK.call - start < seconds * 1e9
  CPU_CLOCK.call - start
end

rbtree, warm_up, seconds = ARGV.slice!(0..)
ARGV << "0"
load rbtree
Object.send(:remove_const, :KEYS_PER_ROUND)
KEYS_PER_ROUND = KEYS
for_cpu_seconds(Float(warm_up)) { turn(true, 1) }
rounds = (TURN_NS / Array.new(11) { turn(true, 1) }.sort[5]) + 1

ratios = []
order = Random.new(1)
for_cpu_seconds(Float(seconds)) do
  times = [true, false].shuffle(random: order).to_h { |sampled| [sampled, turn(sampled, rounds)] }
  ratios << times[true].fdiv(times[false])
end

switch_jfr(true) if JFR
SET_MASK.call(UNBLOCK, SIGNALS, nil)
before = helpers_ns
start = Process.clock_gettime(Process::CLOCK_MONOTONIC, :nanosecond)
own_ns = for_cpu_seconds(HELPER_SECONDS) { one_round(1) }
wall_ns = Process.clock_gettime(Process::CLOCK_MONOTONIC, :nanosecond) - start
File.write("turns.json", JSON.generate(ratios: ratios, helpers: (helpers_ns - before).fdiv(own_ns),
                                       share_of_core: own_ns.fdiv(wall_ns)))
