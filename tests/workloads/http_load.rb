# frozen_string_literal: true

# Usage: http_load.rb COUNT PATH [COUNT PATH...]. Asks http_server.rb on $PORT, over one connection.
require "socket"

socket = TCPSocket.new("127.0.0.1", ENV.fetch("PORT"))
ARGV.each_slice(2) do |count, path|
  count.to_i.times do
    socket.write("GET #{path} HTTP/1.1\r\n\r\n")
    size = socket.gets("\r\n\r\n")[/Length: (\d+)/, 1].to_i
    abort "the body is wrong" unless socket.read(size) == "0123456789" * 10_000
  end
end
