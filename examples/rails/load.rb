# frozen_string_literal: true

# Usage: ruby load.rb PORT [REQUESTS]
# Two clients ask 127.0.0.1 for the orders and the stock in turn, 60 times in all by default.
# Fails after a minute.
require "net/http"
require "timeout"

CLIENTS = 2
PATHS = %w[/orders /stock].freeze
port = Integer(ARGV.fetch(0) { abort "Usage: ruby load.rb PORT [REQUESTS]" })
requests = Integer(ARGV.fetch(1, 60))

Timeout.timeout(60) do
  Array.new(CLIENTS) do |client|
    Thread.new do
      paths = PATHS.rotate(client).cycle
      client.step(requests - 1, CLIENTS) { Net::HTTP.new("127.0.0.1", port, nil).get(paths.next).value }
    end
  end.each(&:join)
end
