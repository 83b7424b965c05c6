# frozen_string_literal: true

# A small shop: it keeps a catalogue in memory and renders orders as JSON, which makes garbage.
require "json"

Product = Struct.new(:name, :cents)
CATALOGUE = Array.new(200_000) { |id| Product.new("Product #{id}", 100 + (id % 900)) }

def render(order_id, random)
  products = Array.new(8) { CATALOGUE[random.rand(CATALOGUE.size)] }
  lines = products.map { |product| { name: product.name.upcase, cents: product.cents } }
  JSON.generate(id: order_id, lines: lines, total: products.sum(&:cents))
end

random = Random.new(1)
recent = Array.new(20_000)
150_000.times { |id| recent[id % recent.size] = render(id, random) }
puts "rendered 150000 orders"
