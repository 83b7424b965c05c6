# frozen_string_literal: true

# The slowdown of tracing and sampling, by our own lockstep, beside no tool and the usual peers.
File.write("tree.rb", <<~RUBY)
  require "harness"
  require "stackprof" if ENV["STACKPROF"]
  ARGV.replace(["0"])
  load #{workload("rbtree.rb").inspect}
  StackProf.start(mode: :cpu, interval: 4000, raw: true) if ENV["STACKPROF"]
  run_benchmark(1) { one_round(1) }
RUBY

def slowdowns(title, options, sides)
  sides = sides.flat_map { |name, command| ["-e", "#{name}::#{command}"] }
  out, = run(*%w[pausewatch bench --no-gc --metric time --format json], *options, *sides, "tree.rb")
  JSON.parse(out)["comparisons"].each do |row|
    percents = row.values_at("ratio", "high", "low").map { |ratio| 100 * ((1 / ratio) - 1) }
    puts format("%s, %s: %+.1f%% (%+.1f to %+.1f)", title, row["candidate"], *percents)
  end
end

def recorded(options, command)
  "pausewatch record -o side#{options.size}.pause #{options} -- #{command}"
end

ruby = RbConfig.ruby
slowdowns("CRuby #{RUBY_VERSION}", %w[--rounds 10 --warmup 1 --bench 8],
          "none" => ruby, "record" => recorded("", ruby), "record --lines" => recorded("--lines", ruby),
          "stackprof" => "STACKPROF=1 #{ruby}")
ruby = RUBIES.last
slowdowns("CRuby #{version_of(ruby)}", %w[--rounds 10 --warmup 1 --bench 8],
          "none" => ruby, "record" => recorded("", ruby), "record --lines" => recorded("--lines", ruby))
jruby = "jruby --disable-gems"
slowdowns("JRuby", %w[--rounds 6 --warmup 40 --bench 30],
          "none" => jruby, "record --lines" => recorded("--lines", jruby),
          "JFR" => "#{jruby} -J-XX:StartFlightRecording=settings=profile")
