# Spends its time in a library written in Go, whose stacks are tiny, until the file "stop" appears.
# Usage: ruby calls_go.rb LIBRARY, where the library is work.go built with -buildmode=c-shared.
require "fiddle"
$stdout.sync = true
work = Fiddle::Function.new(Fiddle.dlopen(ARGV.fetch(0))["Work"], [], Fiddle::TYPE_INT)
expected = work.call
puts $$
until File.exist?("stop")
  work.call == expected or abort "wrong result"
  2000.times { "a" * 9 }
end
puts "sound"
