# frozen_string_literal: true

# What the benchmarks share. They run in an empty folder, with pausewatch on PATH.
require "json"
require "open3"
require "rbconfig"

$stdout.sync = true
ROOT = File.expand_path("../..", __dir__)
RUBIES = [RbConfig.ruby, *ENV.fetch("PAUSEWATCH_TEST_RUBIES", "").split(":")].freeze
JAVAS = [File.realpath(`sh -c "command -v java"`.chomp),
         *ENV.fetch("PAUSEWATCH_TEST_JAVAS", "").split(":")].freeze

def workload(name)
  File.join(ROOT, "tests/workloads", name)
end

def now
  Process.clock_gettime(Process::CLOCK_MONOTONIC)
end

def seconds
  start = now
  yield
  now - start
end

def median(values)
  values.sort[values.size / 2]
end

# Returns stdout and stderr, and stops the benchmark if the command fails.
def run(*command, **options)
  out, err, status = Open3.capture3(*command, **options)
  abort "#{command.join(" ")} failed:\n#{err}" unless status.success?
  [out, err]
end

def version_of(ruby)
  run(ruby, "-e", "print RUBY_VERSION").first
end

def report(*files)
  JSON.parse(run("pausewatch", "report", "--format", "json", *files).first)
end

def peak_resident_mb(pid)
  File.read("/proc/#{pid}/status")[/VmHWM:\s*(\d+)/, 1].to_i / 1024.0
end

# Runs a command, and returns its peak resident memory.
def peak_mb_of(*command)
  run("/usr/bin/time", "-f", "%M", "-o", "peak", *command)
  File.read("peak").to_i / 1024.0
end

# For a process of the Ruby that runs the benchmark.
def bpftrace_script
  library = File.read("/proc/self/maps")[%r{/\S*libruby\S*}]
  probes = File.read(File.join(ROOT, "tests/fixtures/gc_probes.bt")).gsub("LIBRUBY", library)
  "BEGIN { printf(\"Ready!\\n\"); } #{probes}"
end

# The CPU time of the commands that the block runs, which a busy machine disturbs less than the clock.
def cpu_seconds
  before = Process.times
  yield
  after = Process.times
  after.cutime + after.cstime - before.cutime - before.cstime
end
