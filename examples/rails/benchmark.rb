# frozen_string_literal: true

# One request through the whole Rails stack, with no server.
require "harness"
require_relative "app"

client = Rack::MockRequest.new(Shop)
run_benchmark(10) { raise "the request failed" unless client.get("/orders").ok? }
