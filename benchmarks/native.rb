# frozen_string_literal: true

# The collector's functions beside perf's, which samples the same process from outside; and the cost.
TOP = 5
PERF = %w[perf record -e cpu-clock:u -F 2999 -k monotonic --no-buildid-cache -o perf.data].freeze
PROGRAMS = [%w[churn.rb 15], %w[symbols.rb 6000]].freeze

def without_suffix(symbol)
  symbol.sub(/(?<=.)[.@].*/, "")
end

def recorded_pauses
  rows, = run("sqlite3", "pausewatch.pause", "SELECT start_ns, start_ns + wall_ns FROM pauses ORDER BY 1")
  epoch = Integer(run("sqlite3", "pausewatch.pause", "SELECT epoch_ns FROM processes").first)
  rows.lines.map { |row| row.split("|").map { |ns| (epoch + Integer(ns)) / 1e9 } }
end

# The function of each of perf's samples that fell in a pause.
def perf_functions(pauses)
  offset = Process.clock_gettime(Process::CLOCK_REALTIME) - now
  run("perf", "script", "-i", "perf.data", "--ns", "-F", "time,ip,sym").first.lines.filter_map do |line|
    time, _address, symbol = line.split
    time = time.to_f + offset
    start, = pauses.bsearch { |_, finish| finish >= time }
    without_suffix(symbol) if start && start <= time
  end
end

def beside_perf(ruby, program, *arguments)
  run("pausewatch", "record", "--native", "--", *PERF, ruby, workload(program), *arguments)
  ours = report["collector_functions"].to_h { |function| [function["name"], function["self"]] }
  theirs = perf_functions(recorded_pauses).tally
  puts "#{program}: #{ours.values.sum.round} ms; perf has #{theirs.values.sum} samples"
  tops = [ours, theirs].flat_map { |amounts| amounts.max_by(TOP, &:last).map(&:first) }
  tops.uniq.each do |name|
    shares = [ours, theirs].map { |amounts| 100.0 * amounts.fetch(name, 0) / amounts.values.sum }
    puts format("  %-36s %5.1f%%, perf %5.1f%%, %+.1f points", name, *shares, shares.inject(:-))
  end
end

# The program's own CPU time, by our lockstep. The recorder's is not in it.
def cost(ruby)
  File.write("strings.rb", <<~'RUBY')
    require "harness"
    kept = Array.new(100_000) { |i| "k#{i}" }
    run_benchmark(1) { 300_000.times { |i| text = "x#{i}"; kept[i % 100_000] = text if i % 20 == 0 } }
  RUBY
  out, = run(*%w[pausewatch bench --no-gc --clock cpu --metric time --format json --rounds 20 --warmup 1],
             "--bench", "6", "-e", "record::pausewatch record -o plain.pause -- #{ruby}",
             "-e", "native::pausewatch record --native -- #{ruby}", "strings.rb")
  ratios = JSON.parse(out)["comparisons"].first.values_at("ratio", "high", "low")
  puts format("--native against record: %+.1f%% (%+.1f to %+.1f)", *ratios.map { |r| 100 * ((1 / r) - 1) })
end

# conda-forge's has symbols but no debug information, so neither tool names its inlined functions.
ruby = RUBIES.find { |candidate| version_of(candidate).start_with?("4.0") }
if ruby
  PROGRAMS.each { |program| beside_perf(ruby, *program) }
  cost(ruby)
else
  puts "This needs Ruby 4.0 in PAUSEWATCH_TEST_RUBIES."
end
