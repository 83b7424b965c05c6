# frozen_string_literal: true

# A worker that handles orders for a minute. Its audit log is never emptied.
module Shop
  PRICES = Array.new(50_000) { |id| "#{id % 90}.99 EUR" }

  class Audit
    @entries = []

    def self.add(text)
      @entries << text.upcase
    end
  end

  def self.handle(order)
    receipt = PRICES.sample(300).join(", ")
    Audit.add("order #{order}: #{receipt}")
  end
end

6000.times do |batch|
  10.times { |order| Shop.handle((batch * 10) + order) }
  sleep 0.01
end
