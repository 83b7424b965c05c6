# frozen_string_literal: true

# What a benchmark gets from `require "harness"` under `pausewatch bench`. It has the functions of
# ruby-bench's harness, and runs one iteration each time pausewatch asks for one.
require "rbconfig"
require_relative "pausewatch_bytes"
require_relative "pausewatch_jit_stats"

module Pausewatch
  # The other end is src/bench/harness_link.c. A message is a type, seven numbers and a text.
  class Harness
    LAYOUT = "@0q8a192"
    READY = 1
    ITERATION = 2
    POOL = 3
    SET_UP = 4
    FINISHED = 5
    JIT_STATS = 6
    TEXT_BYTES = 191
    CALLS_TO_COMPILE = 200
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
      @ractors = ENV.delete("PAUSEWATCH_RACTORS")&.to_i
      Bytes.prepare(ENV.delete("PAUSEWATCH_MALLOC_COUNTER"))
      prepare_ractors if @ractors
      watch_for_ractors if CRUBY && (RUBY_VERSION.split(".").map(&:to_i) <=> [4, 1]) >= 0
    end

    def run(arguments, &block)
      abort "This harness works under `pausewatch bench` only." unless @folder
      abort "run_benchmark was called twice; put each benchmark in a file of its own." if @orders
      @orders = File.open(File.join(@folder, "orders"), "rb")
      iteration = iteration_of(block, arguments)
      @bytes = Bytes.counter
      warm_up_harness
      JitStats.reset
      children_before = children_cpu_ns
      send_message(READY, Process.pid, CRUBY ? 1 : 0, text: RUBY_DESCRIPTION)
      iterate(true, &iteration) while @orders.getbyte == 1
      finish(children_cpu_ns > children_before)
    end

    # The command's time and collections are not counted, even if the whole process is measured.
    def run_setup_command(command)
      start = Process.clock_gettime(WALL, :nanosecond)
      cpu_before = children_cpu_ns
      done = system({ "PAUSEWATCH_RECORDER" => nil, "PAUSEWATCH_HARNESS" => nil }, command, out: :err)
      raise "the set-up command failed in #{Dir.pwd}: #{command}" unless done
      return unless @folder

      send_message(SET_UP, Process.clock_gettime(WALL, :nanosecond) - start, children_cpu_ns - cpu_before)
    end

    private

    def prepare_ractors
      abort "#{RUBY_DESCRIPTION} has no Ractors." unless defined?(Ractor)
      require_relative "pausewatch_ractors"
    end

    # From Ruby 4.1, GC.stat counts only the objects of the Ractor that asks. A trace point that is
    # aimed at one method slows no other.
    def watch_for_ractors
      @ractor_trace = TracePoint.new(:call) { @counts_one_ractor = true }
      @ractor_trace.enable(target: Ractor.method(:new))
      @counts_one_ractor = Ractor.count > 1
    end

    def iteration_of(block, arguments)
      return Ractors.iteration(@ractors, arguments || [], block) if @ractors

      arguments ? proc { block.call(0, *arguments) } : block
    end

    # A JIT takes time and memory to compile our own code, which must not fall in an iteration.
    def warm_up_harness
      left = CALLS_TO_COMPILE
      iterate(false) { nil } while (left -= 1) >= 0
    end

    # Nothing here may allocate, or it would count as the benchmark's. Integers of this size are not
    # objects, but a call site allocates its inline cache on first use. So the loop runs twice, and
    # only the second pass yields.
    def iterate(counts)
      pass = -1
      while (pass += 1) < 2
        objects = allocated
        bytes = @bytes&.total
        cpu = cpu_ns
        start = Process.clock_gettime(WALL, :nanosecond)
        yield if pass == 1
        stop = Process.clock_gettime(WALL, :nanosecond)
        cpu = CPU ? cpu_ns - cpu : UNKNOWN
        bytes = bytes ? @bytes.total - bytes : UNKNOWN
        objects = CRUBY ? allocated - objects : UNKNOWN
        send_message(ITERATION, start, stop, cpu, objects, bytes) if pass == 1 && counts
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

    # The JIT's statistics and the memory are read before the JSON library adds to them.
    def finish(ran_children)
      jit_stats = JitStats.read
      report_pools if CRUBY
      send_message(FINISHED, resident_bytes, ran_children ? 1 : 0, @counts_one_ractor ? 1 : 0)
      json = JitStats.to_json(jit_stats).b
      0.step(json.size - 1, TEXT_BYTES) { |at| send_message(JIT_STATS, 0, 0, text: json[at, TEXT_BYTES]) }
    end

    def resident_bytes
      File.binread("/proc/self/status")[/^VmRSS:\s*(\d+)/, 1].to_i * 1024
    end

    # The collection also completes the last measured one, and leaves only live objects to count.
    def report_pools
      GC.start
      pools = GC.respond_to?(:stat_heap) ? GC.stat_heap.values : []
      if pools.any? && pools.all? { |pool| pool.key?(:total_freed_objects) }
        pools.each do |pool|
          live = pool[:total_allocated_objects] - pool[:total_freed_objects]
          send_message(POOL, pool[:slot_size], pool[:heap_eden_slots], live)
        end
      elsif GC.stat.key?(:heap_available_slots)
        send_message(POOL, UNKNOWN, GC.stat(:heap_available_slots), GC.stat(:heap_live_slots))
      end
    end

    def send_message(type, first, second, third = 0, fourth = 0, fifth = 0, text: "")
      @reports ||= File.open(File.join(@folder, "reports"), File::WRONLY)
      @fields[0] = type
      @fields[1] = first
      @fields[2] = second
      @fields[3] = third
      @fields[4] = fourth
      @fields[5] = fifth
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

def run_benchmark(_iterations_hint = nil, ractor_args: nil, **_options, &block)
  Pausewatch::Harness.instance.run(ractor_args, &block)
end

def make_shareable(object, copy: false)
  defined?(Ractor.make_shareable) ? Ractor.make_shareable(object, copy: copy) : object
end

def use_gemfile(extra_setup_cmd: nil)
  Pausewatch::Harness.instance.run_setup_command("bundle check 2>/dev/null || bundle install")
  Pausewatch::Harness.instance.run_setup_command(extra_setup_cmd) if extra_setup_cmd
  require "bundler"
  Bundler.setup
end
