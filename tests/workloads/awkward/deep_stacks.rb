# Stacks overflow, in threads and fibers too, and the program goes on.
def deep
  [Object.new].each { deep }
end
overflow = -> { begin; deep; rescue SystemStackError => e; e.class; end }

p Array.new(5) { [overflow.call, Thread.new(&overflow).value, Fiber.new(&overflow).resume] }.flatten.tally
