# frozen_string_literal: true

# The steady cost of CPU sampling, at equal rates. Processes differ by more than that cost, so each is
# compared with itself: see lib/sampled_turns.rb. PAUSEWATCH_BENCH_ASYNC_PROFILER names a
# libasyncProfiler.so, and PAUSEWATCH_BENCH_SECONDS the CPU time of each row's turns.
SECONDS = ENV.fetch("PAUSEWATCH_BENCH_SECONDS", "20")
ASYNC_PROFILER = ENV.fetch("PAUSEWATCH_BENCH_ASYNC_PROFILER", nil)
# The rate at which `--lines` ends up, and the one at which it begins.
RATES = [25, 251].freeze
# In seconds of CPU time. By then `--lines` has reduced its rate.
WARM_UP = 22
BATCHES = 10
T_95 = 2.262 # Student's t for 9 degrees of freedom.

# A collection or another program's work makes a few turns much longer, on either side.
def mean_of_middle_half(values)
  middle = values.sort[(values.size / 4)...(values.size - (values.size / 4))]
  middle.sum / middle.size
end

# Neighbouring pairs meet the same noise, so the interval is over batches of them.
def percent_slower(ratios)
  batches = ratios.each_slice(ratios.size / BATCHES).first(BATCHES)
  means = batches.map { |batch| mean_of_middle_half(batch.map { |ratio| Math.log(ratio) }) }
  mean = means.sum / BATCHES
  margin = T_95 * Math.sqrt(means.sum { |each| (each - mean)**2 } / (BATCHES - 1) / BATCHES)
  [mean, mean - margin, mean + margin].map { |log| 100 * (Math.exp(log) - 1) }
end

def measure(title, *command)
  run(*command, File.join(__dir__, "lib/sampled_turns.rb"), workload("rbtree.rb"), WARM_UP.to_s, SECONDS)
  turns = JSON.parse(File.read("turns.json"))
  own = percent_slower(turns["ratios"])
  helpers = 100 * turns["helpers"]
  puts format("%s: %+.2f%% (%+.2f to %+.2f), of which %.2f outside the program's thread; " \
              "%d pairs, with %.0f%% of a core",
              title, *own.map { |percent| percent + helpers }, helpers, turns["ratios"].size,
              100 * turns["share_of_core"])
end

def record(rate)
  ["pausewatch", "record", rate == RATES.first ? "--lines" : "--rate=#{rate}", "-o", "sampled.pause", "--"]
end

yjit = [RUBIES.last, "--yjit"]
title = "CRuby #{version_of(RUBIES.last)} with YJIT"
measure("#{title}, no sampler", *yjit)
RATES.each { |rate| measure("#{title}, pausewatch at #{rate} Hz", *record(rate), *yjit) }

jruby = %w[jruby --disable-gems]
RATES.each do |rate|
  measure("JRuby, pausewatch at #{rate} Hz", *record(rate), *jruby)
  period_ms = (1000.0 / rate).round
  measure("JRuby, JFR at #{1000 / period_ms} Hz", { "JFR_PERIOD_MS" => period_ms.to_s }, *jruby)
  next unless ASYNC_PROFILER

  options = "start,event=cpu,interval=#{1_000_000_000 / rate},file=peer.collapsed"
  measure("JRuby, async-profiler at #{rate} Hz", *jruby, "-J-agentpath:#{ASYNC_PROFILER}=#{options}")
end
