# frozen_string_literal: true

# The slowdown of tracing and sampling, by our own lockstep, beside no tool and the usual peers.
# Processes differ more than their iterations do, so there are many short rounds.
File.write("tools.rb", <<~RUBY)
  require "harness"
  if ENV["STACKPROF"]
    require "stackprof"
    StackProf.start(mode: :cpu, interval: 4000, raw: true)
  elsif ENV["BPFTRACE"]
    $tracer = IO.popen(["bpftrace", "-p", Process.pid.to_s, "-e", #{bpftrace_script.dump}])
    nil until $tracer.readline.start_with?("Ready!")
  end
RUBY
File.write("tree.rb", <<~RUBY)
  require_relative "tools"
  ARGV.replace(["0"])
  load #{workload("rbtree.rb").dump}
  run_benchmark(1) { one_round(1) }
RUBY
File.write("strings.rb", <<~RUBY)
  require_relative "tools"
  kept = Array.new(100_000) { |i| "k\#{i}" }
  run_benchmark(1) { 300_000.times { |i| text = "x\#{i}"; kept[i % 100_000] = text if i % 20 == 0 } }
RUBY

def slowdowns(title, benchmark, options, sides)
  sides = sides.flat_map { |name, command| ["-e", "#{name}::#{command}"] }
  out, = run(*%w[pausewatch bench --no-gc --metric time --format json], *options, *sides, benchmark)
  JSON.parse(out)["comparisons"].each do |row|
    percents = row.values_at("ratio", "high", "low").map { |ratio| 100 * ((1 / ratio) - 1) }
    puts format("%s, %s, %s: %+.1f%% (%+.1f to %+.1f)", title, benchmark, row["candidate"], *percents)
  end
end

def ours(command, *options)
  sides = options.to_h do |option|
    ["record #{option}".strip, "pausewatch record -o side#{option}.pause #{option} -- #{command}"]
  end
  { "none" => command, **sides }
end

# The peers need Debian's Ruby: the others have no probes and no stackprof.
[RbConfig.ruby, RUBIES.last].uniq.each do |ruby|
  title = "CRuby #{version_of(ruby)}"
  peer = ->(name) { ruby == RbConfig.ruby ? { name => "#{name.upcase}=1 #{ruby}" } : {} }
  slowdowns(title, "strings.rb", %w[--rounds 40 --warmup 2 --bench 6],
            ours(ruby, "").merge(Process.euid.zero? ? peer.call("bpftrace") : {}))
  slowdowns(title, "tree.rb", %w[--rounds 40 --warmup 1 --bench 3],
            ours(ruby, "", "--rate=251").merge(peer.call("stackprof")))
end

# Loading anything moves the code that YJIT makes later, so each process gets a layout by chance.
File.write("padding.rb", <<~'RUBY')
  100.times(&eval("->(x) { #{"x += 1; " * rand(200)} }"))
RUBY
slowdowns("CRuby #{version_of(RUBIES.last)} with YJIT", "tree.rb", %w[--rounds 40 --warmup 3 --bench 8],
          ours("#{RUBIES.last} --yjit -r./padding.rb", "", "--rate=251"))

sides = ours("jruby --disable-gems", "--rate=251")
# The JIT is done after some 70 iterations.
slowdowns("JRuby while it compiles", "tree.rb", %w[--rounds 20 --warmup 40 --bench 30], sides)
