#!/usr/bin/env bats
# record --requests on real servers, against the application's own log. tests/release/requests does
# the same for Redmine and Sidekiq.
# shellcheck disable=SC2154,SC2016
load helpers

APPS=$WORKLOADS/requests
PUMA=(puma -t 3:3 -b tcp://127.0.0.1:0 --pidfile server.pid)
METHODS=(--request-method={'Chosen#'{run,recurse,fail,pause,defined,descend},Chosen.build,Later.call})
WORK=(--request-method Work.large --request-method Work.small)
export TRUTH=own.csv

# load_server ROUNDS PATH...
load_server() {
	ruby "$APPS/load.rb" "$(sed -n 's/.*Listening on .*://p' server.log)" 4 "$@"
}

await_server() {
	eventually grep "$1" server.log
	eventually test -s server.pid
	started+=("$(<server.pid)")
}

agrees_with_own_log() {
	ruby "$ROOT/tests/tools/join_requests.rb" own.csv pausewatch.pause
}

load_rails_and_stop() {
	[ "$(load_server 5 /{export,wait,locked,broken,nowhere}/7?token=1)" = "10x200 5x403 5x404 5x500" ]
	kill -INT "$(<server.pid)"
	wait "$recorder"
	agrees_with_own_log
	expect_report '.requests | length == 5 and all(.count == 5) and
		(.[] | select(.name == "OrdersController#export").gc_triggered_ms > 0)'
}

@test "launched, Rails under puma has the requests and the GC of its own log" {
	background pausewatch record --requests -- "${PUMA[@]}" "$APPS/rails.ru" >server.log
	recorder=$!
	await_server Ctrl-C
	load_rails_and_stop
	pausewatch report --format json --request-log own.csv >joined.json
	expect joined.json --slurpfile ours report.json \
		'.request_totals.gc_triggered_ms | near($ours[0].request_totals.gc_triggered_ms; 0.05)'
}

@test "attached, so has a puma cluster" {
	needs_ptrace
	background "${PUMA[@]}" -w 2 --preload "$APPS/rails.ru" >server.log
	await_server 'Worker 0 .* booted'
	await_server 'Worker 1 .* booted'
	attach --requests --children -p "$(<server.pid)"
	load_rails_and_stop
}

@test "a plain Rack application under unicorn" {
	port=$(ruby -rsocket -e 'puts TCPServer.new("127.0.0.1", 0).addr[1]')
	echo 'pid "server.pid"' >unicorn.rb
	background pausewatch record --requests -- unicorn -E none -c unicorn.rb -l "127.0.0.1:$port" "$APPS/rack.ru" 2>server.log
	recorder=$!
	await_server 'worker=0 ready'
	[ "$(ruby "$APPS/load.rb" "$port" 2 6 /)" = 6x200 ]
	kill -QUIT "$(<server.pid)"
	wait "$recorder"
	agrees_with_own_log
}

@test "Active Job's jobs are named by their class, and a job inside another is part of it" {
	pausewatch record --requests -- ruby -e 'require "active_job"; ActiveJob::Base.logger = nil
		class Inner < ActiveJob::Base; def perform = GC.start; end
		class Outer < ActiveJob::Base; def perform = Inner.perform_now; end
		3.times { Outer.perform_now }; Inner.perform_now' 2>summary
	expect_report '.requests | (map({(.name): .count}) | add == {Outer: 3, Inner: 1}) and
		all(.gc_suffered_ms > 0 and .gc_triggered_ms == .gc_suffered_ms)'
}

counts_every_call() {
	expect_report '(.requests | map({(.name): .count}) | add) == {"Chosen#run": 300, "Chosen#recurse": 3, "Chosen#fail": 3,
		"Chosen#pause": 4, "Chosen#defined": 5, "Chosen.build": 6, "Later.call": 6, "Chosen#descend": 7} and
		.request_totals.lost == 1 and .request_totals.inside.majors >= 2'
}

@test "--request-method counts each call, on every Ruby and JIT" {
	for ruby in "${RUBIES[@]}"; do
		for jit in $(jit_options "$ruby"); do
			echo "$ruby $jit"
			echo | pausewatch record "${METHODS[@]}" -- "$ruby" "$jit" "$APPS/methods.rb" 2>summary
			counts_every_call
		done
	done
}

@test "and after an attach, also a second one" {
	needs_ptrace
	for ruby in "${OUTER_RUBIES[@]}"; do
		start_waiting "$ruby" "$APPS/methods.rb"
		attach --request-method 'Base#run' --request-method 'Chosen#fail' -p "$target"
		kill -INT "$recorder"
		wait "$recorder"
		attach "${METHODS[@]}" --children -p "$target"
		go
		wait "$recorder"
		counts_every_call
	done
}

@test "what cannot be traced is said" {
	run -0 pausewatch record --request-method 'Missing#call' --request-method 'String#upcase' -- ruby -e 1
	says "$output" 'No request was seen' 'Missing#call was not traced' 'String#upcase was not traced'
	run -2 pausewatch record --request-method call -- ruby -e 1
	says "$output" "takes 'Class#method'"
	run -0 pausewatch record --requests -- java -version
	says "$output" 'works on CRuby only'
}

@test "a flood of requests is counted, and costs no pause" {
	pausewatch record --request-method Hot.call -- ruby -e 'module Hot; def self.call = nil; end
		Process.kill(:STOP, Process.ppid); 50_000.times { Hot.call }; 20.times { GC.start }
		Process.kill(:CONT, Process.ppid)' 2>summary
	expect_report '.total.dropped_events == 0 and (.request_totals | .lost > 0 and .count + .lost == 50000)'
}

@test "each name has its own objects and lines" {
	pausewatch record --allocations "${WORK[@]}" -- ruby "$APPS/garbage.rb" 1500 2>summary
	expect_report '.requests | map({(.name): (.objects / .count)}) | add |
		(.["Work.large"] | near(3000; 0.3)) and (.["Work.small"] | near(1000; 0.4))'
	line=$(grep -n '# small' "$APPS/garbage.rb" | cut -d: -f1)
	for weight in objects gc; do
		pausewatch annotate --by "$weight" --format json >all.json
		pausewatch annotate --by "$weight" --format json --request Work.small >small.json
		expect small.json --argjson line "$line" --slurpfile all all.json '
			($all[0].lines[] | select(.line == $line).self) as $whole |
			(.lines[] | select(.line == $line).self | near($whole; 0.05)) and (.lines | map(.self) | add | near($whole; 0.05))'
	done
	run -1 pausewatch annotate --request Work.tiny
	says "$output" 'there are Work.large, Work.small'
}

@test "the trace, the page and the metrics have the report's requests" {
	pausewatch record --metrics app.prom "${WORK[@]}" -- ruby "$APPS/garbage.rb" 100 2>summary
	pausewatch export --format trace >trace.json
	expect trace.json '[.traceEvents[] | select(.cat == "requests" and .name == "Work.large")] | length == 100'
	pausewatch report --format html | grep -q '"unit": *"request ns"'
	grep -qx 'pausewatch_requests_total{app="app"} 200' app.prom
	inside=$(awk '/^pausewatch_gc_in_requests/ { sum += $2 } END { printf "%.6f", sum * 1000 }' app.prom)
	expect_report --argjson inside "$inside" '.request_totals | $inside > 0 and (.inside.paused_ms | near($inside; 1e-4))'
	for gc in suffered triggered; do
		seconds=$(awk "/^pausewatch_gc_${gc}_.*request=.Work.large/"' { print $2 }' app.prom)
		expect report.json --argjson seconds "$seconds" --arg key "gc_${gc}_ms" \
			'.requests[] | select(.name == "Work.large")[$key] | . > 0 and near(1000 * $seconds; 1e-4)'
	done
}
