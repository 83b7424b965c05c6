#!/usr/bin/env bats
# `bench --load` and `tune --load`, on a server whose delays, memory and collections are planted.
# shellcheck disable=SC2016,SC2154
load helpers

SERVER="ruby --disable-gems $WORKLOADS/http_server.rb"
LOAD="ruby --disable-gems $WORKLOADS/http_load.rb"

once() {
	pausewatch bench --rounds 1 --warmup 0 --bench 1 "$@"
}

@test "requests are timed to their last byte, without those of the warm-up" {
	pausewatch bench --rounds 1 --warmup 1 --bench 2 -e "$SERVER \$PORT" \
		--load "if mkdir warm; then $LOAD 3 /; else $LOAD 48 /sleep/2 2 /sleep/200; fi"
	expect pausewatch-bench.json '.runs[0] | (.iterations.time_ms | length == 3 and .[1] >= 496) and
		(.server | .requests == 100 and .request_p50_ms >= 2 and .request_p50_ms < 200 and .request_p99_ms >= 200)'
	pausewatch compare --format json >table.json
	expect table.json '.measurements[] | select(.metric == "request_p99") | .mean >= 200'
	# This server sleeps, and the CPU clock does not take that out of a request's time.
	says "$(pausewatch compare --clock cpu)" "request times are too long"
}

@test "memory is that of all workers, and a collection after the last answer counts" {
	run -0 pausewatch bench --rounds 1 --warmup 1 --bench 2 --load "$LOAD 3 /gc" \
		-e "one::BALLAST_MB=60 $SERVER" -e "three::WORKERS=3 BALLAST_MB=60 $SERVER"
	says "$output" "peak PSS MiB" "request p50 ms" "it needs at least 100 measured requests"
	expect pausewatch-bench.json '(.runs | all(.iterations.majors[1:] == [3, 3] and .server.request_p99_ms == null)) and
		(INDEX(.runs[]; .side) | (.three.server.peak_pss_bytes - .one.server.peak_pss_bytes) / 1048576 |
		. >= 115 and . < 170)'
}

@test "another protocol gets no request times" {
	run -0 once -e "ruby -rsocket -e 's = TCPServer.new(\"127.0.0.1\", ENV[\"PORT\"]); loop { c = s.accept; c.puts c.gets; c.close }'" \
		--load 'ruby -rsocket -e "c = TCPSocket.new(%q(127.0.0.1), $PORT); c.puts 1; c.gets"'
	says "$output" "only in plain HTTP/1"
	expect pausewatch-bench.json '.runs[0].server | .request_p50_ms == null and .peak_pss_bytes > 0'
}

@test "a server or a load that does not work is named with the cause" {
	run -1 once -e true --load true
	says "$output" "stays in the foreground"
	run -1 once --timeout 0.3s -e 'sleep 60' --load true
	says "$output" "did not answer" 'the port in $PORT'
	run -1 once -e "$SERVER" --load 'echo broken load >&2; exit 7'
	says "$output" "the load exited with status 7" "broken load"
	run -1 once -e "$SERVER" --load true
	says "$output" "the load got no answer"
	run -1 once -e "$SERVER" --load "$LOAD 3 / 2 /fail"
	says "$output" "2 of 5 requests with a status of 500"
	run -2 pausewatch bench --load true
	says "$output" "name each server with -e"
}

@test "Ctrl-C during the load leaves neither it nor the server running" {
	background pausewatch bench -e "sh -c 'echo \$\$ >server.pid; exec $SERVER'" --load 'echo $$ >load.pid; exec sleep 60'
	eventually test -s load.pid
	kill -INT $!
	reap $!
	[ "$status" -eq 130 ]
	eventually is_gone "$(<server.pid)"
	eventually is_gone "$(<load.pid)"
}

@test "tune finds settings for a server, within its PSS" {
	pausewatch tune --budget 3m --rounds 3 --warmup 0 --bench 1 --max-memory 100 -f json \
		-e "$SERVER" --load "$LOAD 5 /garbage" >tuned.json
	expect tuned.json '.memory_metric == "peak_pss" and (.candidates | length > 1 and
		(map(.collections | values) | min < max) and all(.outcome != "failed"))'
}
