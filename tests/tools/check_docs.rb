# frozen_string_literal: true

# Checks the manual against itself and the product. Prints each fault, and fails if there is one.
#
#   check_docs.rb links PAGE...              links lead to a file, and to a heading in it
#   check_docs.rb messages PAGE SOURCE...    the messages in a table's first column are in the source
#   check_docs.rb keys PAGE HEADING JSON...  every key of the JSON is named under that heading
require "json"

def read(path)
  File.read(path, encoding: "UTF-8")
end

def prose(path)
  read(path).gsub(/^```.*?^```/m, "")
end

# As GitHub makes them.
def anchors(path)
  prose(path).scan(/^#+ (.*)/).map { |(heading)| heading.downcase.gsub(/[^[:word:] -]/, "").tr(" ", "-") }
end

def broken_links(*pages)
  pages.flat_map do |page|
    prose(page).gsub(/`[^`\n]*`/, "").scan(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/).map do |file, anchor|
      target = file.empty? ? page : File.expand_path(file, File.dirname(page))
      next if File.exist?(target) && (anchor.empty? || anchors(target).include?(anchor))

      "#{page}: nothing at #{file}##{anchor}"
    end
  end.compact
end

def lost_messages(page, *sources)
  text = sources.map { |path| read(path).gsub(/"\s+"/, "") }.join
  messages = read(page).scan(/^\| `([^`]+)` \|/).flatten
  return ["#{page} quotes no message"] if messages.empty?

  messages.reject { |message| message.split(" ... ").all? { |part| text.include?(part) } }
          .map { |message| "no such message: #{message}" }
end

# The keys of these objects are names from the user or the runtime. The number is how many levels deep.
NAMED_LEVELS = { "settings" => 1, "metadata" => 1, "raw_data" => 2, "self_ms" => 1, "yjit_stats" => 9,
                 "zjit_stats" => 9, "bench_by_ractors" => 1, "gc_by_ractors" => 1 }.freeze

def keys_in(value, named_levels = 0)
  return value.flat_map { |item| keys_in(item, named_levels) } if value.is_a?(Array)
  return [] unless value.is_a?(Hash)
  return value.values.flat_map { |item| keys_in(item, named_levels - 1) } if named_levels > 0

  value.flat_map { |key, item| [key, *keys_in(item, NAMED_LEVELS.fetch(key, 0))] }
end

def section(page, level, heading)
  read(page)[/^\#{#{level}} #{Regexp.escape(heading)}\n(.*?)(?=^\#{2,#{level}} |\z)/mi, 1]
end

# A section also documents the keys of the subsections that it links to, such as "A profile".
def undocumented_keys(page, heading, *files)
  text = section(page, 2, heading) or return ["#{page} has no section #{heading}"]
  text += text.scan(/\]\(#([\w-]+)\)/).map { |(anchor)| section(page, 3, anchor.tr("-", " ")) }.join
  documented = text.scan(/`(\w+)(?:\[\])?`/).flatten
  files.flat_map do |file|
    keys = keys_in(JSON.parse(read(file))).uniq
    next ["#{file} has no keys"] if keys.empty?

    (keys - documented).map { |key| "#{file}: #{key} is not under \"#{heading}\"" }
  end
end

checks = { "links" => :broken_links, "messages" => :lost_messages, "keys" => :undocumented_keys }
faults = send(checks.fetch(ARGV.shift), *ARGV)
puts faults
exit faults.empty?
