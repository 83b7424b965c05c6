# frozen_string_literal: true

# Stands for a framework's deep stack.
module Layers
  def self.descend(depth, &block)
    return yield if depth == 0

    descend(depth - 1, &block)
  end
end
