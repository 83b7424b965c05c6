# frozen_string_literal: true

# Methods that are traced as requests: what goes in, what comes out, and what lands inside them.
require "timeout"

$VERBOSE = nil

class Handler
  def serve(*arguments, key: nil)
    yield(arguments, key)
  end
end
handler = Handler.new

p(handler.serve(1, { a: 2 }, key: 3) { |*all| all })
body = Enumerator.new { |out| 3.times { |part| out << handler.serve { part } } }
p handler.serve { body }.equal?(body), body.next, body.next
p(handler.serve { caller(0, 3).map { |line| File.basename(line) } })
p catch(:out) { handler.serve { throw :out, 7 } }
p Handler.ancestors.take(2), Handler.instance_method(:serve).parameters, Thread.list.size

begin
  handler.serve { raise IOError, "inner" }
rescue IOError => e
  p e, e.backtrace.size, e.cause
end

endless = -> { handler.serve { endless.call } }
begin
  endless.call
rescue SystemStackError => e
  p e.class
end

timeouts = Array.new(3) do
  Timeout.timeout(0.002) { loop { handler.serve { Array.new(100) { +"garbage" } } } }
rescue Timeout::Error
  :timeout
end
p timeouts.tally

# Each exception that is sent arrives, also while a class is being traced anew.
ready = Queue.new
main = Thread.current
sender = Thread.new { 5.times { ready.pop && main.raise(EOFError) } }
arrivals = Array.new(5) do
  ready << true
  loop { Object.class_eval("module Late; def self.serve = 1; end", __FILE__, __LINE__) && Late.serve }
rescue EOFError
  :arrived
end
sender.join
p arrivals.tally

class Visitor < Handler; end
Thread.new { 200.times { Visitor.new.serve(Visitor.new) { Visitor.new } } }.join
3.times { GC.start }
p ObjectSpace.each_object(Visitor).count < 5
