# frozen_string_literal: true

# What --requests adds to a request, and what a report of very many requests takes.
ROUNDS = 5
CALLS = 20_000

# The four traced methods of Rails under puma, with empty bodies, so that all the difference is ours.
# It rests now and then, since a request that is dropped would cost less. It prints µs of CPU a request.
File.write("calls.rb", <<~RUBY)
  module ActionController
    module Instrumentation; def process_action = nil; end
    class Metal; def dispatch = process_action; end
  end
  class OrdersController < ActionController::Metal
    include ActionController::Instrumentation
    def initialize = @_action_name = "index"
  end
  module Rails; class Engine; def call(controller) = controller.dispatch; end; end
  module Puma; class Configuration; class ConfigMiddleware; def call(app, env) = app.call(env); end; end; end
  server, app, controller = Puma::Configuration::ConfigMiddleware.new, Rails::Engine.new, OrdersController.new
  cpu = Array.new(#{CALLS / 1000}) do
    sleep 0.02
    start = Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID)
    1000.times { server.call(app, controller) }
    Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID) - start
  end
  print cpu.sum * 1e6 / #{CALLS}
RUBY

def request_costs(command, *options)
  micros = nil
  cpu = cpu_seconds { micros, = run("pausewatch", "record", *options, "--", *command, "calls.rb") }
  abort "requests were missed" if options.any? && report["request_totals"]["count"] != CALLS
  [Float(micros), cpu * 1e6 / CALLS]
end

RUBIES.each do |ruby|
  command = [ruby, *("--yjit" if Open3.capture2e(ruby, "--yjit", "-v").first.include?("+YJIT"))]
  pairs = Array.new(ROUNDS) { request_costs(command, "--requests").zip(request_costs(command)) }
  added = pairs.transpose.map { |figures| median(figures.map { |with, without| with - without }) }
  puts format("%s %s: %.2f µs a request in the program; %.2f µs with the recorder and its summary",
              version_of(ruby), command[1], *added)
end

run("pausewatch", "record", "--", RUBIES.first, "-e", "5000.times { GC.start(full_mark: false) }")
row, = run("sqlite3", "pausewatch.pause", "SELECT epoch_ns + start_ns, end_ns - start_ns FROM processes")
start, length = row.split("|").map { |ns| Integer(ns) }
[200_000, 2_000_000].each do |count|
  step = (length - 1_000_000) / count
  File.open("log.csv", "w") do |log|
    log.puts "name,start,duration_us"
    count.times { |i| log.puts "name #{i % 200},#{start + (i * step)},#{i % 997}" }
  end
  peak = nil
  cpu = cpu_seconds { peak = peak_mb_of("pausewatch", "report", "--request-log", "log.csv") }
  puts format("report of %d requests: %.2f s of CPU, %.1f MB resident", count, cpu, peak)
end
