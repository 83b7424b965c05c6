# frozen_string_literal: true

# The shares that the marked lines get, beside those that the workload measures by its own clock.
SECONDS = "4"
RATE = "2000"

def marked_lines(file, variant)
  File.foreach(workload(file)).with_index(1).filter_map do |text, number|
    number if text.match?(/share [1-9]\d* #{variant}$/)
  end
end

def shares(file, variant, *options, key: "self")
  lines = JSON.parse(run("pausewatch", "annotate", "--format", "json", *options).first)["lines"]
  amounts = marked_lines(file, variant).map do |number|
    lines.select { |line| line["line"] == number && line["file"].end_with?(file) }.sum { |line| line[key] }
  end
  amounts.map { |amount| format("%.1f", 100.0 * amount / amounts.sum) }.join(" / ")
end

def beside_clock(title, file, variant, command, env = {})
  clock = run(env, *command, SECONDS, variant, "check").first[/shares (.*) checksum/, 1]
  run(env, "pausewatch", "record", "--rate", RATE, "--", *command, SECONDS, variant)
  sampled = shares(file, variant, key: variant == "calls" ? "total" : "self")
  puts "#{title}, #{variant}: #{sampled}; by its clock #{clock.split.join(" / ")}"
end

RUBIES.each do |ruby|
  title = "CRuby #{version_of(ruby)}"
  %w[flat runtime].each { |variant| beside_clock(title, "truth.rb", variant, [ruby, workload("truth.rb")]) }
  run("pausewatch", "record", "--lines", "--", ruby, workload("garbage.rb"), "40000")
  puts "#{title}, by GC: #{shares("garbage.rb", "garbage", "--by", "gc")}"
end

# The first two seconds are left out as start-up.
WITH_A_RUBY_LINE = <<~SQL
  WITH RECURSIVE ruby(id) AS (
    SELECT s.id FROM stacks s JOIN frames f ON f.id = s.frame WHERE f.file LIKE '%.rb' AND s.line > 0
    UNION SELECT s.id FROM stacks s JOIN ruby ON s.caller = ruby.id)
  SELECT 100.0 * sum(count) FILTER (WHERE type = 0 AND stack IN ruby) / sum(count) FROM samples
  WHERE start_ns > 2e9 AND thread =
    (SELECT thread FROM samples WHERE type = 0 GROUP BY 1 ORDER BY count(*) DESC LIMIT 1)
SQL

run("javac", "-d", ".", workload("Truth.java"))
JAVAS.each do |java|
  title = "JDK #{run(java, "-version").last[/version "(\d+)/, 1]}"
  env = { "JAVACMD" => java }
  %w[flat inline calls].each { |variant| beside_clock(title, "Truth.java", variant, [java, "Truth"]) }
  [[], %w[-X+C], %w[-X+C -Xcompile.invokedynamic=true]].product(%w[flat runtime]).each do |flags, variant|
    beside_clock([title, "JRuby", *flags].join(" "), "truth.rb", variant,
                 ["jruby", "--disable-gems", *flags, workload("truth.rb")], env)
  end
  run(env, "pausewatch", "record", "--lines", "--", "jruby", "--disable-gems", workload("rbtree.rb"), "200")
  puts format("%s JRuby, rbtree.rb: %.1f%% of the main thread's samples have a Ruby line",
              title, Float(run("sqlite3", "pausewatch.pause", WITH_A_RUBY_LINE).first))
end
