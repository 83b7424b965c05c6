# frozen_string_literal: true

# What --allocations estimates, beside the truth: shares of 60, 30 and 10%, and the total as a ratio.
def annotation(weight)
  JSON.parse(run("pausewatch", "annotate", "--by", weight, "--format", "json").first)
end

def amounts(file, mark, weight)
  lines = annotation(weight)["lines"].select { |line| line["file"].end_with?(file) }
  File.foreach(workload(file)).with_index(1).select { |text, _| text.match?(mark) }.map do |_, number|
    lines.select { |line| line["line"] == number }.sum { |line| line["self"] }
  end
end

def shares(file, weight)
  parts = amounts(file, /share [1-9]\d* \w+$/, weight)
  parts.map { |part| format("%.1f", 100.0 * part / parts.sum) }.join(" / ")
end

def bytes_row(file, truth)
  total = amounts(file, /share \d+ bytes|the leak/, "bytes").sum
  format("%s, %.3f", shares(file, "bytes"), total.fdiv(truth))
end

def record(*command, env: {})
  run(env, "pausewatch", "record", "--allocations", "--", *command, stdin_data: "\n").first
end

def ruby_row(*ruby)
  record(*ruby, workload("bytes.rb"), "2000")
  bytes = bytes_row("bytes.rb", 2.04e9)
  record(*ruby, workload("garbage.rb"), "10000")
  total = annotation("objects")["objects"].fdiv(report["processes"][0]["heap"]["allocated_objects"])
  objects = format("%s, %.3f", shares("garbage.rb", "objects"), total)
  record(*ruby, workload("wrong_line.rb"))
  guilty, innocent = amounts("wrong_line.rb", /# (guilty|innocent)/, "gc")
  format("bytes %s; objects %s; guilty line %.1f%%", bytes, objects, 100.0 * guilty / (guilty + innocent))
end

RUBIES.each do |ruby|
  puts "CRuby #{version_of(ruby)}: #{ruby_row(ruby)}"
  puts "  with YJIT: #{ruby_row(ruby, "--yjit")}" if run(ruby, "--yjit", "-v").first.include?("+YJIT")
end

run("javac", "-d", ".", workload("Garbage.java"))
JAVAS.each do |java|
  title = "JDK #{run(java, "-version").last[/version "(\d+)/, 1]}"
  truth = Integer(record(java, "-Xmx512m", "Garbage", "2000").lines[1])
  puts "#{title}: bytes #{bytes_row("Garbage.java", truth)}"
  out = record("jruby", "-J-Xmx512m", "--disable-gems", workload("garbage_jruby.rb"), "2000",
               env: { "JAVACMD" => java })
  puts "  JRuby: bytes #{bytes_row("garbage_jruby.rb", Integer(out.lines[1]))}"
end
