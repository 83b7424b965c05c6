# frozen_string_literal: true

# findings.rb PATTERN: runs the programs whose names match, in the current folder. A sick one must get
# its planted fault as the first finding, and the settings in that advice must remove it or cut its
# cost by a fifth. A healthy one must get no finding of high severity.
require "json"
require "open3"

$stdout.sync = true

WORKLOADS = File.expand_path("../workloads", __dir__)
AILMENTS = "#{WORKLOADS}/ailments"
RUBY = ENV.fetch("FINDINGS_RUBY", "ruby")
TRENDS = "#{WORKLOADS}/memory_trends.rb"

# The runtime, the first finding or nil for a healthy program, and the arguments.
CASES = [
  *%w[explicit_gc malloc_pressure heap_still_growing frequent_majors allocation_rate].map { [:ruby, _1, _1] },
  [:ruby, "ignored_setting", "RUBY_GC_HEAP_MIN_SLOTS=100000 idle"],
  [:starved, "cpu_starved", "starved"],
  [:trend, "leak", "objects"], [:trend, "leak", "bytes"], [:trend, "fragmentation", "holes"],
  [:ruby, nil, "idle"], [:ruby, nil, "computes"], [:trend, nil, "steady"], [:trend, nil, "cache"],
  [:java, "leak", "-XX:+UseG1GC -Xmx256m -Xmn32m leak"],
  [:java, "heap_too_small", "-XX:+UseG1GC -Xmx64m crowded"],
  [:java, "heap_too_small", "-XX:+UseParallelGC -Xmx80m crowded"],
  [:java, "allocation_stall", "-XX:+UseZGC -Xmx96m crowded"],
  [:java, "allocation_rate", "-XX:+UseSerialGC -Xmx256m -Xmn1m churn"],
  [:java, "explicit_gc", "-XX:+UseG1GC explicit_gc"],
  [:java, "humongous", "-XX:+UseG1GC -Xmx128m humongous"],
  [:java, "metaspace", "-XX:+UseSerialGC -Xms1g -XX:MetaspaceSize=4m metaspace"],
  [:java, "slow_safepoint", "-XX:+UseParallelGC -Xmx128m slow_safepoint"],
  [:java, "other_safepoints", "thread_dumps"],
  [:java, nil, "-XX:+UseG1GC -Xmx256m -Xmn32m cache"], [:java, nil, "-XX:+UseParallelGC steady"],
  [:java, nil, "-XX:+UseZGC steady"],
  [:ghc, "leak", "leak"], [:ghc, "low_productivity", "survivors"],
  [:ghc, "idle_gc_workers", "churn +RTS -N2 -A256k -RTS"], [:ghc, nil, "idle"],
  [:go, "leak", "leak"], [:go, "frequent_cycles", "churn"], [:go, nil, "idle"],
  [:node, "heap_too_small", "--max-old-space-size=64 crowded"], [:node, nil, "idle"]
].freeze

def run(*command)
  out, err, status = Open3.capture3(*command)
  abort "#{command.join(" ")} failed:\n#{err}" unless status.success?
  [out, err]
end

def built(path, *command)
  run(*command) unless File.exist?(path)
  "./#{path}"
end

def record(env, *command)
  run(env, "pausewatch", "record", "-o", "case.input", "--", *command)
end

def run_java(env, flags, name)
  built("Ailments.class", "javac", "-d", ".", "#{AILMENTS}/Ailments.java")
  record(env, "java", *flags, "Ailments", name)
end

def run_ghc(env, words, flags)
  program = built("hs", *%w[ghc -v0 -O -threaded -rtsopts -outputdir hs.d -o hs], "#{AILMENTS}/Ailments.hs")
  record(env, program, *words, "+RTS", *flags)
end

def run_go(env, name)
  program = built("golang", "go", "build", "-o", "golang", "#{AILMENTS}/ailments.go")
  File.write("case.input", run(env.merge("GODEBUG" => "gctrace=1"), program, name).last)
end

def run_node(flags, name)
  File.write("case.input", run("node", "--trace-gc", *flags, "#{AILMENTS}/ailments.mjs", name).first)
end

# Yields a command prefix that puts a program on one core with three busy others.
def starved
  pinned = ["taskset", "-c", File.read("/proc/self/status")[/Cpus_allowed_list:\s*(\d+)/, 1]]
  others = Array.new(3) { spawn(*pinned, "sh", "-c", "while :; do :; done") }
  yield pinned
ensure
  others&.each { Process.wait(_1) if Process.kill(:KILL, _1) }
end

def start(runtime, words, settings)
  variables, words = words.partition { _1.match?(/\A[A-Z_0-9]+=/) }
  more_variables, flags = settings.partition { _1.match?(/\A[A-Z_0-9]+=/) }
  env = (variables + more_variables).to_h { _1.split("=", 2) }
  *options, name = words
  case runtime
  when :ruby, :trend then record(env, RUBY, runtime == :ruby ? "#{AILMENTS}/ailments.rb" : TRENDS, name)
  when :starved then starved { record(env, *_1, RUBY, "#{AILMENTS}/ailments.rb", "starved") }
  when :java then run_java(env, options + flags, name)
  when :ghc then run_ghc(env, words, flags)
  when :go then run_go(env, name)
  else run_node(options + flags, name)
  end
end

def findings(runtime, arguments, settings = [])
  start(runtime, arguments.split, settings)
  JSON.parse(run("pausewatch", "report", "--format", "json", "case.input").first)["findings"]
end

def follow_advice(runtime, arguments, finding)
  return [true, "no setting to try"] if finding["settings"].empty?

  after = findings(runtime, arguments, finding["settings"]).find { _1["code"] == finding["code"] }
  return [true, "gone with #{finding["settings"].join(" ")}"] unless after

  before, now = [finding, after].map { _1["most_gain"] || 1 }
  [now < before * 0.8, "from #{before.round(3)} to #{now.round(3)} with #{finding["settings"].join(" ")}"]
end

def check(runtime, code, arguments)
  # On a busy machine that finding is true of any program.
  found = findings(runtime, arguments).reject { _1["code"] == "cpu_starved" && code != "cpu_starved" }
  summary = found.map { "#{_1["code"]} (#{_1["severity"]})" }.join(", ")
  return [found.none? { _1["severity"] == "high" }, summary] unless code
  return [false, "#{summary}: #{found.first["evidence"]}"] unless found.first["code"] == code

  helped, how = follow_advice(runtime, arguments, found.first)
  [helped, "#{summary}; #{how}"]
end

chosen = CASES.select { |runtime, code, _| "#{runtime} #{code || "healthy"}".match?(ARGV.fetch(0, "")) }
abort "no program matches" if chosen.empty?
failures = chosen.count do |runtime, code, arguments|
  right, detail = check(runtime, code, arguments)
  puts "#{right ? "right" : "WRONG"}: #{runtime} #{code || "healthy"} (#{arguments}): #{detail}"
  !right
end
exit(failures.zero?)
