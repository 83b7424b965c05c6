# frozen_string_literal: true

# An idle parent with two workers that do different work. Its title and this line must stay text:
# </script><img src=x onerror=window.injected=1><!--
require_relative "gems/layers"

class Shop
  TEXT = "é" * 200_000

  def count
    Array.new(30_000, &:to_s)
  end

  def serve(title, calls, &block)
    fork do
      $0 = title
      GC.start
      calls.times(&block)
      GC.start
    end
  end

  def run
    GC.start
    Process.wait(serve("counter", 40) { count })
    Process.wait(serve("</script><img src=x onerror=window.injected=1><!--", 100) { shout })
  end

  def shout
    Layers.descend(40) do
      TEXT.upcase
    end
  end
end

Shop.new.run
