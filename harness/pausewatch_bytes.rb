# frozen_string_literal: true

module Pausewatch
  # Counters of the bytes that the process has allocated. On CRuby, reading one allocates nothing.
  module Bytes
    # CRuby needs our extension. It is loaded before the benchmark, and counts nothing until asked.
    def self.prepare(extension)
      require extension if RUBY_ENGINE == "ruby" && extension
    rescue LoadError
      nil
    end

    # Nil if this Ruby's bytes cannot be counted.
    def self.counter
      return OnJvm.create if RUBY_ENGINE == "jruby"

      OnCRuby.create if Pausewatch.respond_to?(:malloc_bytes)
    end

    class OnJvm
      # Older JVMs forget the bytes of a thread when it ends.
      def self.create
        threads = Java::JavaLangManagement::ManagementFactory.thread_mx_bean
        return unless threads.respond_to?(:getTotalThreadAllocatedBytes)

        new(threads) if threads.isThreadAllocatedMemoryEnabled
      end

      def initialize(threads)
        @threads = threads
      end

      def total
        @threads.getTotalThreadAllocatedBytes
      end
    end

    # The slots of new objects, and what was asked of malloc.
    class OnCRuby
      def self.create
        slot_sizes = find_slot_sizes
        new(slot_sizes) if slot_sizes && Pausewatch.malloc_bytes >= 0
      end

      # Ruby 3.1 has one size. Ruby 3.2 has several, and does not count the objects of each.
      def self.find_slot_sizes
        return [GC::INTERNAL_CONSTANTS.fetch(:RVALUE_SIZE)] unless GC.respond_to?(:stat_heap)

        pools = GC.stat_heap.values
        pools.map { |pool| pool[:slot_size] } if pools.first&.key?(:total_allocated_objects)
      end

      def initialize(slot_sizes)
        @slot_sizes = slot_sizes
      end

      def total
        # This also makes Ruby bring its counts for each size up to date.
        objects = GC.stat(:total_allocated_objects)
        Pausewatch.malloc_bytes + (@slot_sizes.size == 1 ? objects * @slot_sizes[0] : bytes_of_pools)
      end

      private

      def bytes_of_pools
        bytes = 0
        pool = @slot_sizes.size
        bytes += @slot_sizes[pool] * GC.stat_heap(pool, :total_allocated_objects) while (pool -= 1) >= 0
        bytes
      end
    end
  end
end
