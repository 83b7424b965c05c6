# Objects with methods of their own, and whole classes, die while they are being sampled.
module Render
  def render
    20_000.times { |i| i }
  end
end
Response = Struct.new(:body)

# A thread of its own, so that no stack holds on to a dead object.
Thread.new do
  60.times do
    Response.new("x" * 1000).extend(Render).render
    response = Response.new("y" * 1000)
    def response.show
      20_000.times { |i| i.to_s }
    end
    response.show
    Class.new(Response) { include Render }.new.render
  end
end.join
3.times { GC.start }
# Ruby's own caches keep the last few.
p ObjectSpace.each_object(Response).count < 5, ObjectSpace.each_object(Class).count { |c| c < Response } < 5
