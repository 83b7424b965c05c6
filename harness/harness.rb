# frozen_string_literal: true

# What a benchmark gets from `require "harness"` under `pausewatch bench`. It has the functions of
# ruby-bench's harness, and runs one iteration each time pausewatch asks for one.
require "rbconfig"

module Pausewatch
  # The other end is src/bench/harness_link.c. A message is a type, seven numbers and a text.
  class Harness
    LAYOUT = "@0q8a192"
    READY = 1
    ITERATION = 2
    POOL = 3
    SET_UP = 4
    UNKNOWN = -1
    CRUBY = RUBY_ENGINE == "ruby"
    WALL = Process::CLOCK_MONOTONIC
    CPU = (Process::CLOCK_PROCESS_CPUTIME_ID if Process.const_defined?(:CLOCK_PROCESS_CPUTIME_ID))

    def self.instance
      @instance ||= new(ENV["PAUSEWATCH_HARNESS"])
    end

    def initialize(folder)
      @folder = folder
      @fields = Array.new(8, 0) << ""
      @message = String.new(capacity: 256)
    end

    def run(&block)
      abort "This harness works under `pausewatch bench` only." unless @folder
      abort "run_benchmark was called twice; put each benchmark in a file of its own." if @orders
      @orders = File.open(File.join(@folder, "orders"), "rb")
      tell(READY, Process.pid, CRUBY ? 1 : 0, 0, 0, RUBY_DESCRIPTION)
      iterate(&block) while @orders.getbyte == 1
      report_pools if CRUBY
    end

    # Neither its time nor its collections count, even where a whole process is measured.
    def run_setup_command(command)
      start = Process.clock_gettime(WALL, :nanosecond)
      cpu_before = children_cpu_ns
      done = system({ "PAUSEWATCH_RECORDER" => nil, "PAUSEWATCH_HARNESS" => nil }, command, out: :err)
      raise "the set-up command failed in #{Dir.pwd}: #{command}" unless done
      return unless @folder

      tell(SET_UP, Process.clock_gettime(WALL, :nanosecond) - start, children_cpu_ns - cpu_before)
    end

    private

    # Integers of this size are not objects, so nothing here allocates. Each call is made once
    # beforehand, since the first call from a place allocates its cache.
    def iterate
      2.times do |pass|
        objects = allocated
        cpu = cpu_ns
        start = Process.clock_gettime(WALL, :nanosecond)
        yield if pass == 1
        stop = Process.clock_gettime(WALL, :nanosecond)
        cpu = CPU ? cpu_ns - cpu : UNKNOWN
        objects = CRUBY ? allocated - objects : UNKNOWN
        tell(ITERATION, start, stop, cpu, objects) if pass == 1
      end
    end

    def allocated
      CRUBY ? GC.stat(:total_allocated_objects) : 0
    end

    def cpu_ns
      CPU ? Process.clock_gettime(CPU, :nanosecond) : 0
    end

    def children_cpu_ns
      times = Process.times
      ((times.cutime + times.cstime) * 1e9).round
    end

    # The collection also completes the last measured one, and leaves only live objects to count.
    def report_pools
      GC.start
      pools = GC.respond_to?(:stat_heap) ? GC.stat_heap.values : []
      if pools.any? && pools.all? { |pool| pool.key?(:total_freed_objects) }
        pools.each do |pool|
          live = pool[:total_allocated_objects] - pool[:total_freed_objects]
          tell(POOL, pool[:slot_size], pool[:heap_eden_slots], live)
        end
      elsif GC.stat.key?(:heap_available_slots)
        tell(POOL, UNKNOWN, GC.stat(:heap_available_slots), GC.stat(:heap_live_slots))
      end
    end

    def tell(type, first, second, third = 0, fourth = 0, text = "")
      @reports ||= File.open(File.join(@folder, "reports"), File::WRONLY)
      @fields[0] = type
      @fields[1] = first
      @fields[2] = second
      @fields[3] = third
      @fields[4] = fourth
      @fields[8] = text
      @reports.syswrite(CRUBY ? @fields.pack(LAYOUT, buffer: @message) : @fields.pack(LAYOUT))
    end
  end

  # Commands that the benchmark runs, such as `bundle`, must get the Ruby that is being measured.
  def self.put_own_ruby_first
    folders = ENV.fetch("PATH", "").split(":")
    found = folders.map { |folder| File.join(folder, "ruby") }.find { |path| File.executable?(path) }
    return if found && File.identical?(found, RbConfig.ruby)

    ENV["PATH"] = [File.dirname(RbConfig.ruby), *folders].join(":")
    ENV.delete("GEM_HOME")
    ENV.delete("GEM_PATH")
  end
end

Pausewatch::Harness.instance
Pausewatch.put_own_ruby_first
GC.auto_compact = true if ENV["RUBY_GC_AUTO_COMPACT"] && GC.respond_to?(:auto_compact=)
Random.srand(1337)

def run_benchmark(_iterations_hint = nil, **_options, &block)
  Pausewatch::Harness.instance.run(&block)
end

# Only ruby-bench's Ractor harness shares objects.
def make_shareable(object, copy: false) # rubocop:disable Lint/UnusedMethodArgument
  object
end

def use_gemfile(extra_setup_cmd: nil)
  Pausewatch::Harness.instance.run_setup_command("bundle check 2>/dev/null || bundle install")
  Pausewatch::Harness.instance.run_setup_command(extra_setup_cmd) if extra_setup_cmd
  require "bundler"
  Bundler.setup
end
