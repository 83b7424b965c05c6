# frozen_string_literal: true

# Usage: ruby load.rb PORT CLIENTS ROUNDS PATH...; prints how many responses had each status.
require "net/http"

port, clients, rounds = ARGV.shift(3).map { |number| Integer(number) }
paths = (ARGV * rounds).shuffle(random: Random.new(1))
statuses = Array.new(clients) do
  Thread.new do
    seen = []
    while (path = paths.pop)
      seen << Net::HTTP.get_response("127.0.0.1", path, port).code
    end
    seen
  end
end.flat_map(&:value)
puts statuses.tally.sort.map { |status, count| "#{count}x#{status}" }.join(" ")
