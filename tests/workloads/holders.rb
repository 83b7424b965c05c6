# frozen_string_literal: true

# Holds so many megabytes by each kind of path. Prints its id, and grows at each line of input.
$stdout.sync = true

def megabytes(count)
  Array.new(count * 10) { "secret-text".ljust(100_000) }
end

module Shop
  CACHE = megabytes(20).each_with_index.to_h { |text, index| ["secret-key-#{index}", text] }
  PRIVATE = megabytes(7)
  private_constant :PRIVATE
  Till = Struct.new(:receipts)
  TILL = Till.new(megabytes(5))
  autoload :Never, "a file that must not be loaded"
end

class Registry
  @items = megabytes(15)
  @@everyone = megabytes(6)
  class << self
    attr_reader :items
  end
end

def closure
  seen = megabytes(3)
  -> { seen }
end

HANDLER = closure
$log = megabytes(10)
ready = Queue.new
Thread.new do
  Thread.current[:drafts] = megabytes(8)
  Thread.current.thread_variable_set(:notes, megabytes(4))
  ready << true
  sleep
end
ready.pop
orders = megabytes(9)

# The array grows by 4 MB, and the hash shrinks by 2.
puts Process.pid
while $stdin.gets
  Registry.items.concat(megabytes(4))
  20.times { Shop::CACHE.shift }
  puts "grown"
end
orders.clear
