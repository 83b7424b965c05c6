# frozen_string_literal: true

# Each kind of method is called a known number of times, after a line of input.
class Base
  def run
    nil
  end
end

class Chosen < Base
  def self.build
    new
  end

  def recurse(depth)
    depth.zero? ? GC.start : recurse(depth - 1)
  end

  def fail
    raise(IOError)
  end

  def pause
    Fiber.yield
  end

  def descend(endless)
    endless && descend(endless)
  end
  define_method(:defined) { nil }
end

$stdout.sync = true
puts Process.pid
$stdin.gets

module Later
  def self.call
    Chosen.build
  end
end

def deeper(&block)
  [1].each(&block)
end

chosen = Chosen.allocate
300.times { [Base.new, chosen].each(&:run) }
2.times { chosen.recurse(5) }
3.times { chosen.fail rescue IOError }
Array.new(4) { Fiber.new { chosen.pause }.tap(&:resume) }.each(&:resume)
5.times { chosen.defined }
6.times { Later.call }
begin
  chosen.descend(true)
rescue SystemStackError
  7.times { deeper { chosen.descend(false) } }
end
Process.wait(fork { chosen.recurse(1) })
