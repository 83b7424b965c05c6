# frozen_string_literal: true

# A small HTTP/1.1 server on $PORT, with WORKERS forked processes that each hold BALLAST_MB.
# /sleep/N sends its headers, and its body N ms later. /garbage allocates, /gc collects once it has
# answered, and /fail gives a 500.
require "socket"

def answer(client, path)
  30_000.times { |i| "x#{i}" * 2 } if path == "/garbage"
  client.write("HTTP/1.1 #{path == "/fail" ? "500 No" : "200 OK"}\r\nContent-Length: #{BODY.size}\r\n\r\n")
  sleep path[%r{^/sleep/(\d+)}, 1].to_i / 1000.0
  client.write(BODY)
  GC.start if path == "/gc"
end

def serve(server)
  @ballast = "x" * (ENV["BALLAST_MB"].to_i << 20)
  loop do
    client = server.accept
    client.setsockopt(:TCP, :NODELAY, 1)
    while (head = client.gets("\r\n\r\n"))
      answer(client, head.split[1])
    end
    client.close
  end
end

BODY = "0123456789" * 10_000
KEPT = Array.new(100_000) { |i| "k#{i}" }
server = TCPServer.new("127.0.0.1", ARGV.fetch(0) { ENV.fetch("PORT") })
ENV.fetch("WORKERS", 1).to_i.times { fork { serve(server) } }
Process.waitall
