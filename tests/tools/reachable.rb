# frozen_string_literal: true

# Prints the functions of other libraries that the given functions of a shared object can reach,
# going by its machine code. Taking a function's address counts as calling it.
# Usage: ruby reachable.rb OBJECT FUNCTION...
require "open3"

object, *roots = ARGV
listing, status = Open3.capture2("objdump", "-d", "--no-show-raw-insn", "-j", ".text", object)
abort "objdump failed" unless status.success?

Function = Struct.new(:name, :targets, :imports)
functions = listing.split(/^(?=\h+ <)/).drop(1).to_h do |text|
  head, body = text.split("\n", 2)
  targets = body.scan(/\b(\h+) <[^>+@]+>/).flatten.map(&:hex)
  [head.hex, Function.new(head[/<(.*)>/, 1], targets, body.scan(/<(\w+)@/).flatten)]
end

waiting = roots.flat_map do |root|
  found = functions.select { |_, function| function.name.split(".").first == root }.keys
  found.empty? ? abort("#{object} has no function #{root}") : found
end
reached = []
until waiting.empty?
  address = waiting.pop
  next if reached.include?(address) || !functions[address]

  reached << address
  waiting.concat(functions[address].targets)
end
puts(reached.flat_map { |start| functions[start].imports }.uniq.sort)
