#!/usr/bin/env bats
# `record --metrics`, read by Prometheus's own tools.
# shellcheck disable=SC2154
load helpers

setup_file() {
	"$ROOT/scripts/unpack-package" "$ROOT/build/servers" prometheus prometheus-node-exporter
}

PATH=$PATH:$ROOT/build/servers/usr/bin

total_of() {
	awk -v name="pausewatch_$1{" 'index($0, name) == 1 { sum += $NF } END { printf "%.9f", sum }' "$2"
}

free_port() {
	ruby -rsocket -e 'print TCPServer.new("127.0.0.1", 0).addr[1]'
}

@test "promtool accepts the file, and its totals are the recording's" {
	pausewatch record --metrics 'a "b".prom' -- ruby "$WORKLOADS/churn.rb" 1
	promtool check metrics <'a "b".prom'
	[ "$(stat -c %a 'a "b".prom')" = 644 ]
	expect_report --argjson count "$(total_of gc_collections_total 'a "b".prom')" \
		--argjson pauses "$(total_of gc_pause_seconds_count 'a "b".prom')" \
		--argjson seconds "$(total_of gc_pause_seconds_sum 'a "b".prom')" \
		--argjson whole "$(total_of gc_collection_paused_seconds_count 'a "b".prom')" \
		--argjson paused "$(total_of gc_collection_paused_seconds_sum 'a "b".prom')" \
		--argjson objects "$(total_of allocated_objects_total 'a "b".prom')" \
		--argjson short "$(grep 'le="0.001"' 'a "b".prom' | total_of gc_pause_seconds_bucket -)" '.total |
		$whole == $count and (.causes | map(.total_ms) | add | near(1000 * $paused; 1e-6)) and
		.heap.allocated_objects == $objects and
		.collections.count == $count and .pauses.count == $pauses and
		(.pauses.total_ms | near(1000 * $seconds; 1e-6)) and (.histogram[:3] | map(.count) | add) == $short'
}

@test "--no-recording writes nothing else, and says that its percentiles are a histogram's" {
	mkdir here && cd here
	run -0 pausewatch record --no-recording --metrics app.prom -- ruby -e '5.times { GC.start }'
	says "$output" "from a histogram" "Mark total"
	[ "$(ls -A)" = app.prom ]
	grep -x 'pausewatch_gc_collections_total{app="app",kind="major",cause="method"} 5' app.prom
	run -2 pausewatch record --no-recording --lines -- true
}

@test "a metrics file that cannot be written does not hold the program up, and is tried again" {
	run -1 pausewatch record --no-recording --metrics missing/app.prom -- touch ran
	says "$output" "cannot write missing/app.prom"
	[ -e ran ]
	run -0 pausewatch record --no-recording --metrics late/app.prom -- ruby -e 'Dir.mkdir("late"); GC.start'
	grep -q 'cause="method"} 1$' late/app.prom
}

@test "a name that node_exporter would pass over is warned of" {
	run -0 pausewatch record --no-recording --metrics app.txt -- true
	says "$output" "node_exporter will not read app.txt" .prom
	run -0 pausewatch record --no-recording --metrics app.prom -- true
	[[ $output != *node_exporter* ]]
}

@test "the metrics go on after the recording has reached --max-size" {
	background pausewatch record --max-size 128K --metrics app.prom -- ruby --disable-gems -e '
		GC.start(full_mark: false) until File.exist?("stop")
		7.times { GC.start }' 2>summary
	eventually grep "has reached --max-size" summary
	touch stop
	wait $!
	grep -x 'pausewatch_gc_collections_total{app="app",kind="major",cause="method"} 7' app.prom
	[ "$(stat -c %s pausewatch.pause)" -le 131072 ]
}

@test "collections have the causes that the report gives them" {
	for ruby in "${RUBIES[@]}"; do
		pausewatch record --metrics app.prom -- "$ruby" --disable-gems -e '
			kept = Array.new(300_000) { [] }; 50.times { "x" * 2_000_000 }; GC.start
			GC.stress = true; 3.times { [kept] }; GC.stress = false'
		sed -n 's/^pausewatch_gc_collections_total.*kind="\(.*\)",cause="\(.*\)"} /\1 \2 /p' app.prom | sort >ours
		[ "$(wc -l <ours)" -ge 3 ]
		pausewatch report --format json | jq -r '.total.causes[] | "\(.kind) \(.cause) \(.count)"' |
			sort | diff - ours
	done
}

@test "collections that still wait in a ring are not counted as missed" {
	# shellcheck disable=SC2016
	pausewatch record --no-recording --requests --metrics app.prom -- ruby --disable-gems -e '
		Process.kill(:STOP, recorder = Process.ppid)
		Process.wait(fork { 3.times { GC.start } })
		Process.kill(:CONT, recorder)'
	grep -x 'pausewatch_gc_collections_total{app="app",kind="major",cause="method"} 3' app.prom
	grep -x 'pausewatch_gc_missed_collections_total{app="app"} 0' app.prom
}

@test "a JVM's stopped time is in the metrics and the summary, and ended JVMs leave the count" {
	javac -d . "$WORKLOADS/SlowSafepoint.java"
	pausewatch record --no-recording --metrics app.prom -- \
		java -Xbatch -Xmx128m -Xmn24m -XX:+UseParallelGC -cp . SlowSafepoint >clock.json 2>summary
	says "$(<summary)" "The JVM was stopped for"
	promtool check metrics <app.prom
	expect clock.json --argjson seconds "$(total_of safepoint_seconds_total app.prom)" \
		'.stalled_ms as $stalled | 1000 * $seconds | near($stalled; 0.25)'
	grep -x 'pausewatch_processes{app="app"} 0' app.prom
}

# Gives the value of the documented query with this number, over a few seconds instead of minutes.
answer() {
	local query
	query=$(awk -v n="$1" '/^```promql/ && ++seen == n { getline; print }' "$ROOT/docs/metrics.md")
	promtool query instant -o json "http://127.0.0.1:$2" "${query//5m/4s}" | jq -e '.[0].value[1] | tonumber | select(. > 0)'
}

@test "through node_exporter and Prometheus, the documented queries answer" {
	exporter=$(free_port) server=$(free_port)
	cat >prometheus.yml <<-EOF
		global: { scrape_interval: 500ms }
		scrape_configs: [{ job_name: node, static_configs: [{ targets: ["127.0.0.1:$exporter"] }] }]
	EOF
	background prometheus-node-exporter --web.listen-address="127.0.0.1:$exporter" --collector.disable-defaults \
		--collector.textfile --collector.textfile.directory="$PWD" 2>exporter.log
	background prometheus --config.file=prometheus.yml --web.listen-address="127.0.0.1:$server" \
		--storage.tsdb.path=data 2>server.log
	background pausewatch record --no-recording --metrics shop.prom -- \
		ruby -e '3000.times { GC.start; sleep 0.02; break if File.exist?("stop") }'
	eventually answer 1 "$server"
	eventually answer 2 "$server"
	touch stop
	wait $!
}
