# frozen_string_literal: true

# Prefixes, interleaves, reverses, repeats, splits and packs real logs, and checks that each still
# has the figures of its clean file.
#
#   mangle_logs.rb FIRST_SEED COUNT LOG...
require "csv"
require "fileutils"
require "json"
require "time"

PREFIXES = {
  kubectl: ->(name, _, line) { "[pod/#{name}/app] #{line}" },
  kubectl_stamped: ->(name, time, line) { "[pod/#{name}/app] #{time.iso8601(9)} #{line}" },
  compose: ->(name, _, line) { "#{name.ljust(9)} | #{line}" },
  journald: ->(name, time, line) { "#{time.strftime('%b %e %T')} node1 #{name}[#{name.sum}]: #{line}" },
  monotonic: ->(name, time, line) { format("[%12.6f] node1 %s: %s", time.to_f % 1e4, name, line) },
  heroku: ->(name, time, line) { "#{time.iso8601(6)} app[#{name}]: #{line}" },
  foreman: ->(name, time, line) { "#{time.strftime('%T')} #{name.ljust(9)} | #{line}" },
  pm2: ->(name, time, line) { "#{name.sum % 10}|#{name}  | #{time.strftime('%F %H:%M:%S')}: #{line}" },
  cloud_foundry: ->(name, time, line) { "   #{time.strftime('%FT%T.%2N%z')} [APP/#{name}/0] OUT #{line}" },
  stern: ->(name, _, line) { "#{name} app #{line}" },
  wrapper: ->(name, time, line) { "INFO   | #{name}    | #{time.strftime('%Y/%m/%d %T')} | #{line}" },
  grep: ->(name, time, line) { "#{name}/out.log:#{(time.to_f * 10).round % 100_000}:#{line}" },
  unix_time: ->(name, time, line) { "#{(time.to_f * 1000).round}\t#{name}\t#{line}" },
  elastic: ->(name, time, line) { JSON.generate("@timestamp": time, host: { name: name }, message: line) },
  fluent: ->(name, _, line) { JSON.generate(log: line, stream: "stdout", kubernetes: { pod_name: name }) },
  google: ->(name, _, line) { JSON.generate(textPayload: line, resource: { labels: { pod_name: name } }) },
  csv: ->(name, time, line) { CSV.generate_line([time.iso8601(3), line, name]).chomp }
}.freeze
PACKINGS = ["mkdir all && mv out* all", "gzip out*", "xz -0 out*", "bzip2 -1 out*", "zstd -q --rm out*",
            "zip -qm all.zip out*", "gzip out* && tar --remove-files -cf all.tar out*",
            "zip -qm in.zip out* && tar --remove-files -czf all.tgz in.zip",
            "sed -i 's/$/\\r/' out*", "true"].freeze

def figures(*files)
  processes = JSON.parse(IO.popen(["pausewatch", "report", "--format", "json", *files], &:read))["processes"]
  processes.map { |each| each.values_at("runtime", "elapsed_ms", "collections", "pauses", "concurrent") }
           .sort_by(&:to_s)
end

def interleave(random, logs)
  queues = logs.each_with_index.map do |log, index|
    File.readlines(log, chomp: true).map { |line| ["web-#{index}", line] }
  end
  lines = []
  until queues.all?(&:empty?)
    lines.concat(queues.reject(&:empty?).sample(random: random).shift(random.rand(1..4)))
  end
  lines
end

def prefixed(lines, prefix)
  start = Time.utc(2026, 3, 9, 23, 59, 50)
  lines.each_with_index.map { |(name, line), index| PREFIXES[prefix].call(name, start + (index * 0.1), line) }
end

# A file is cut in the middle half, so that each piece has records of each log.
def split(random, lines, how)
  cut = random.rand((lines.size / 4)..(lines.size / 2))
  case how
  when :rotated then [lines[cut..], lines.take(cut)]
  when :overlapping then [lines[(cut / 2)..], lines.take(cut)]
  when :copied then [lines, lines.take(cut)]
  when :doubled then [lines.flat_map { |line| [line, line] }]
  else [lines]
  end
end

# GHC's rows have nothing to tell a copy or a rotated file by.
def choose(random, all_logs)
  logs = Array.new(random.rand(1..3)) { all_logs.sample(random: random) }
  cuts = logs.any?(/ghc/) ? [] : %i[rotated overlapping copied]
  { logs: logs, prefix: PREFIXES.keys.sample(random: random), reversed: random.rand < 0.3,
    split: [:whole, :doubled, *cuts].sample(random: random), packing: PACKINGS.sample(random: random) }
end

def write(random, choice)
  lines = prefixed(interleave(random, choice[:logs]), choice[:prefix])
  split(random, lines, choice[:split]).each_with_index do |piece, index|
    heading = choice[:prefix] == :csv ? ["time,message,host"] : []
    File.write("out.log.#{index}", "#{(heading + (choice[:reversed] ? piece.reverse : piece)).join("\n")}\n")
  end
  system(choice[:packing], exception: true)
end

first, count, *logs = ARGV
clean = Hash.new { |known, log| known[log] = figures(log) }
failures = (first.to_i...(first.to_i + count.to_i)).count do |seed|
  random = Random.new(seed)
  choice = choose(random, logs)
  expected = choice[:logs].flat_map { |log| clean[log] }.sort_by(&:to_s)
  FileUtils.mkdir(folder = "seed-#{seed}")
  got = Dir.chdir(folder) { write(random, choice) && figures(*Dir["*"]) }
  next false if got == expected && expected.any?

  puts "seed #{seed}: #{choice}", "  expected #{expected - got}", "  got #{got - expected}"
  true
end
exit failures.zero?
