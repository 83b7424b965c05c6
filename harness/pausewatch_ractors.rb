# frozen_string_literal: true

# The harness loads this for a benchmark that runs in Ractors.
Warning[:experimental] = false
ENV["RUBY_BENCH_RACTOR_HARNESS"] = "1"

# Benchmarks use Ruby 4.0's methods.
unless Ractor.method_defined?(:value)
  class Ractor
    alias value take

    def join
      tap(&:take)
    end
  end
end

module Pausewatch
  module Ractors
    class << self
      # One iteration runs the block once in each of `count` new Ractors, or with a count of 0 in
      # the main one. The block gets the count and its own copy of the arguments. As in ruby-bench,
      # copying is part of the time.
      def iteration(count, arguments, block)
        # A block can be shared only if its self can.
        Ractor.make_shareable(block.binding.receiver)
        Ractor.make_shareable(block)
        return proc { block.call(count, *unfrozen_copy(arguments)) } if count == 0

        proc { Array.new(count) { Ractor.new(count, *arguments, &block) }.each(&:value) }
      end

      private

      def unfrozen_copy(value)
        case value
        when Array then value.map { |item| unfrozen_copy(item) }
        when Hash then value.to_h { |key, item| [unfrozen_copy(key), unfrozen_copy(item)] }
        else value.dup
        end
      end
    end
  end
end
