# frozen_string_literal: true

# The share of walks of Java threads that fail, on two programs that we did not write.
File.write("markdown.rb", <<~RUBY)
  require "rdoc"
  require "rdoc/markdown"
  text = File.read(#{File.join(ROOT, "docs/lines.md").dump})
  RDoc::Markdown.parse(text).accept(RDoc::Markup::ToHtml.new(RDoc::Options.new))
RUBY

def measure(title, environment, *command)
  run(environment, *%w[pausewatch record --rate 2000 -o walks.pause --], *command)
  rows = report("walks.pause").dig("profile", "cpu", "rows")
  walks = rows.values_at("lines", "no_line", "interpreted", "failed").sum
  puts format("%s: %.1f%% of %d walks failed", title, 100.0 * rows["failed"] / walks, walks)
end

JAVAS.each do |java|
  jdk = "JDK #{run(java, "--version").first[/\d+/]}"
  measure("#{jdk}, javac", {}, java, *%w[-m jdk.compiler/com.sun.tools.javac.Main -d classes],
          *Dir[workload("*.java")])
  measure("#{jdk}, RDoc on JRuby", { "JAVACMD" => java }, *%w[jruby --disable-gems markdown.rb])
end
