# frozen_string_literal: true

# A shop's export. Each line is added with `+`, which copies all the text so far.
Order = Struct.new(:id, :customer, :cents)
ORDERS = Array.new(100_000) { |id| Order.new(id, "Customer #{id}", id % 9000) }

def export(orders)
  orders.reduce("") { |csv, order| csv + "#{order.id},#{order.customer},#{order.cents}\n" }
end

bytes = ORDERS.each_slice(5000).sum { |orders| export(orders).bytesize }
puts "exported #{bytes} bytes"
