#!/usr/bin/env bats
# `record --listen`, with curl and raw sockets for clients.
# shellcheck disable=SC2154
load helpers

setup_file() {
	"$ROOT/scripts/unpack-package" "$ROOT/build/servers" prometheus
}

PATH=$PATH:$ROOT/build/servers/usr/bin
SHIPPED=$ROOT/examples/production

# A Ruby that runs each line that it is sent, and appends the value to the file "out".
# shellcheck disable=SC2016
OBEDIENT=(ruby --disable-gems -e '$stdout.sync = true; p $$; while (line = gets) do p eval(line) end')

tell() {
	local lines
	lines=$(wc -l <out)
	echo "$1" >input
	eventually awk -v before="$lines" 'END { exit NR <= before }' out
	answer=$(tail -1 out)
}

find_url() {
	url=$(grep -o 'http://.*/metrics' summary)
	port=${url##*:}
	port=${port%/*}
}

# serve OPTION...: launches that Ruby. Sets $recorder, $url and $port.
serve() {
	start_waiting pausewatch record "$@" -- "${OBEDIENT[@]}" 2>summary
	recorder=$target
	started+=("$(<out)")
	find_url
}

get() {
	curl --silent --globoff --noproxy '*' --max-time 8 "$@"
}

# The value of one series in the file "page".
value_of() {
	awk -v name="pausewatch_$1" '$1 == name { print $2; found = 1 } END { exit !found }' page
}

@test "a scrape has the collections of a moment ago, and nothing but /metrics is served" {
	serve --no-recording --listen 0
	[[ $url == http://127.0.0.1:* ]]
	for count in 3 6; do
		tell '3.times { GC.start }'
		get --fail "$url" >page
		[ "$(value_of 'gc_collections_total{kind="major",cause="method"}')" -eq "$count" ]
	done
	promtool check metrics <page
	[ "$(value_of processes)" -eq 1 ]
	says "$(get --head "$url?a=b" | tr -d '\r')" "200 OK" "text/plain; version=0.0.4"
	for path in "" / /metrics/ /metrics/../out /out; do
		[ "$(get --path-as-is -o /dev/null -w '%{http_code}' "${url%/metrics}$path")" = 404 ]
	done
	says "$(get --include --data x "$url" | tr -d '\r')" " 405 " "Allow: GET, HEAD"
	# shellcheck disable=SC2016
	tell 'Dir["/proc/self/fd/*"].filter_map { File.readlink(_1) rescue nil }.grep(/socket|eventpoll|timerfd/).size'
	[ "$answer" -eq 0 ]
	# A restart gets the port, although the closed connections linger.
	echo exit >input
	wait "$recorder"
	pausewatch record --no-recording --listen "$port" -- true
}

@test "allocations and memory are the runtime's and the kernel's, and outlast a forked worker" {
	serve --no-recording --listen 0
	tell 'GC.start; GC.stat(:total_allocated_objects)'
	before=$answer
	get --fail "$url" >page
	objects=$(value_of allocated_objects_total)
	tell 'Process.wait(fork { GC.start; 100_000.times { [] }; GC.start })'
	tell '@kept = Array.new(200_000) { [] }; GC.start; GC.stat.values_at(:total_allocated_objects, :heap_live_slots)'
	rss=$(awk '$1 == "VmRSS:" { print $2 * 1024 }' "/proc/$(head -1 out)/status")
	eventually has_figures
}

has_figures() {
	get --fail "$url" >page
	# shellcheck disable=SC2016
	expect <(echo "$answer") --argjson rss "$rss" --argjson before "$before" \
		--argjson ours "[$(value_of allocated_objects_total), $objects, $(value_of live_objects),
			$(value_of memory_rss_bytes), $(value_of processes)]" '. as [$allocated, $live] | $ours |
		(.[0] - .[1] | near($allocated - $before + 100000; 0.002)) and (.[2] | near($live; 0.002)) and
		(.[3] | near($rss; 0.02)) and .[4] == 1'
}

@test "attached, with --metrics and on IPv6, it serves the file's series" {
	needs_ptrace
	address=localhost
	! grep -qs '^0*1 ' /proc/net/if_inet6 || address='[::1]'
	start_waiting "${OBEDIENT[@]}"
	attach --metrics shop.prom --listen "$address:0" -p "$target"
	find_url
	tell 'GC.start'
	get --fail "$url" >page
	kill -TERM "$recorder"
	wait "$recorder"
	[ "$(value_of 'gc_collections_total{app="shop",kind="major",cause="method"}')" -eq 1 ]
	diff <(grep ^pausewatch_gc_ page) <(grep ^pausewatch_gc_ shop.prom)
}

@test "a busy port or a bad address fails before the command starts, and changes no file" {
	serve --no-recording --listen 0
	echo kept >app.prom
	run -1 pausewatch record --metrics app.prom --listen "$port" -- touch ran
	says "$output" "cannot listen on 127.0.0.1:$port" "choose another port"
	for address in "" 65536 -1 http :80 127.0.0.1 127.0.0.1: ::1:80 '[::1]' '[]:80' '[127.0.0.1]:80' shop:80; do
		run -2 pausewatch record --listen="$address" -- touch ran
		says "$output" "--listen takes a port"
	done
	[ ! -e ran ]
	[ ! -e pausewatch.pause ]
	[ "$(<app.prom)" = kept ]
}

@test "silent, slow and broken clients hold up neither a scrape nor the recording" {
	serve --listen 0
	# shellcheck disable=SC2016
	background ruby --disable-gems -rsocket -e '
		openings = ["", "GET /met", "\0\xff" * 999, "GET /#{"a" * 99_999}", "GET /metrics HTTP/1.0\r\n\r\n" * 9]
		held = (openings * 40).map do |text|
			TCPSocket.new("127.0.0.1", ARGV[0]).tap { _1.write_nonblock(text, exception: false) }
		end
		File.write("held", held.size)
		sleep' "$port"
	eventually test -s held
	tell '2000.times { GC.start(full_mark: false) }'
	get --fail "$url" >page
	[ "$(value_of dropped_events_total)" -eq 0 ]
	[ "$(find "/proc/$recorder/fd" -lname 'socket:*' | wc -l)" -le 45 ]
	echo exit >input
	wait "$recorder"
	expect_report '.total.collections.count >= 2000 and .processes[0].dropped_events == 0'
}

@test "the port is closed when recording ends, though the program runs on" {
	serve --no-recording --duration 0.3 --listen 0
	eventually grep -E 'GC took|nothing was measured' summary
	run -7 get "$url"
	tell 1
}

@test "each alert fires, and stays quiet, as its test says" {
	promtool check config "$SHIPPED/prometheus.yml"
	promtool test rules "$BATS_TEST_DIRNAME/alerts_test.yml"
	diff <(sed -n 's/.*- alert: //p' "$SHIPPED/alerts.yml" | sort) \
		<(sed -n 's/^ *alertname: //p' "$BATS_TEST_DIRNAME/alerts_test.yml" | sort -u)
}

@test "the dashboard's queries parse, and they and the alerts use only metrics that are served" {
	jq '{groups: [{name: "all", rules: [.panels[].targets[].expr |
		{record: "query", expr: gsub("\\$__rate_interval"; "5m")}]}]}' "$SHIPPED/dashboard.json" >rules.yml
	run -0 promtool check rules --lint=none rules.yml
	says "$output" "$(grep -c '"expr"' "$SHIPPED/dashboard.json") rules found"
	serve --no-recording --request-method Work.run --listen 0
	tell 'module Work; def self.run = GC.start; end'
	tell 'Work.run'
	# Only a JVM has allocated bytes, which allocations_jvm.bats checks.
	grep -oh 'pausewatch_[a-z_]*' "$SHIPPED"/{dashboard.json,alerts.yml} | grep -vx pausewatch_allocated_bytes_total >used
	eventually serves_all
}

serves_all() {
	get --fail "$url" | grep -o '^pausewatch_[a-z_]*' >served
	! grep -vxFf served used
}
