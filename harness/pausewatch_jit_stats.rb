# frozen_string_literal: true

module Pausewatch
  # The statistics of YJIT or ZJIT, under the keys that they have in ruby-bench's JSON.
  module JitStats
    class << self
      # So that the counters leave out the loading of the benchmark.
      def reset
        RubyVM::YJIT.reset_stats! if yjit?
      end

      def read
        return { yjit_stats: RubyVM::YJIT.runtime_stats } if yjit?
        return {} unless defined?(RubyVM::ZJIT.enabled?) && RubyVM::ZJIT.enabled?

        stats = { zjit_stats: RubyVM::ZJIT.stats }
        stats[:zjit_stats_string] = RubyVM::ZJIT.stats_string if RubyVM::ZJIT.stats_enabled?
        stats
      end

      # Empty if there are none, or if this Ruby was built without the JSON library.
      def to_json(stats)
        return "" if stats.compact.empty?

        require "json"
        JSON.generate(representable(stats.compact))
      rescue LoadError
        ""
      end

      private

      def yjit?
        defined?(RubyVM::YJIT.enabled?) && RubyVM::YJIT.enabled?
      end

      # A ratio of two zeros is NaN, and a method's name can have any bytes.
      def representable(value)
        case value
        when Hash then value.to_h { |key, part| [representable(key.to_s), representable(part)] }
        when Float then value if value.finite?
        when String then value.dup.force_encoding(Encoding::UTF_8).scrub.delete("\0")
        else value
        end
      end
    end
  end
end
