#!/usr/bin/env bats
# record --keep: the recording as a rolling window.
# shellcheck disable=SC2154
load helpers

query() {
	sqlite3 -cmd '.timeout 10000' pausewatch.pause "$1"
}

starts_after_seconds() {
	[ "$(query "SELECT min(start_ns) > $1 * 1e9 FROM processes")" = 1 ]
}

@test "the window has the last seconds, with whole stacks and sources, and reads at any time" {
	background env RUBY_GC_HEAP_GROWTH_FACTOR=1.5 pausewatch record --keep 1s --lines --allocations -- \
		ruby "$WORKLOADS/rolling.rb" 2>summary
	recorder=$!
	eventually test -s pausewatch.pause
	until starts_after_seconds 2; do
		pausewatch report >live
		run -1 grep DAMAGED live
	done
	touch stop
	wait "$recorder"
	says "$(<summary)" "rolling window"

	# The program logs just before each collection, so one may straddle the start.
	start=$(query 'SELECT epoch_ns + start_ns FROM processes')
	logged=$(awk -v start="$start" '$1 >= start' collections.txt | wc -l)
	[ "$logged" -lt "$(wc -l <collections.txt)" ]
	expect_report --argjson logged "$logged" '(.processes | length) == 1 and .total.elapsed_ms >= 1000 and
		(.total.collections.count - $logged | . == 0 or . == 1)'
	[ "$(query 'SELECT count(*) FROM pauses p, processes WHERE p.start_ns < processes.start_ns - 1e9')" = 0 ]
	says "$(pausewatch report --details)" RUBY_GC_HEAP_GROWTH_FACTOR=1.5

	says "$(pausewatch annotate --by objects)" "# late"
	pausewatch annotate --by retained --format json >lines.json
	expect lines.json --argjson line "$(grep -n '# kept' "$WORKLOADS/rolling.rb" | cut -d: -f1)" \
		'.lines | max_by(.self) | .line == $line and (.self | near(12000000; 0.05))'

	# An edited file is read table by table.
	pausewatch report --format json | jq .total >whole.json
	edit_recording ""
	pausewatch report --format json | jq .total | cmp - whole.json
}

@test "at --max-size the window gets shorter, and recording goes on" {
	pausewatch record --keep 1h --max-size 4M -- ruby --disable-gems -e '
		GC.start(full_mark: false) until GC.count >= 40_000
		File.write("count", GC.count)' 2>summary
	run -1 grep "has stopped" summary
	says "$(<summary)" "rolling window"
	[ "$(stat -c %s pausewatch.pause)" -le $((4 << 20)) ]
	[ "$(query 'SELECT max(number) FROM collections')" -ge "$(<count)" ]
}

@test "a file that a deploy changes is stored again, and the old process gets a warning" {
	echo 'def work = 3_000_000.times.sum # before' >work.rb
	pausewatch record --keep 1m --rate 251 -- sh -c '
		ruby -r./work -e "work; sleep 0.3"; sed -i s/before/after/ work.rb; ruby -r./work -e work' 2>summary
	says "$(pausewatch annotate 2>&1)" "# after"
	says "$(pausewatch report --details)" "Source files changed after this process had loaded them"
}

@test "a rolling recording is finished in a copy if a reader never lets go" {
	background pausewatch record --keep 1s -- ruby "$WORKLOADS/rolling.rb" 2>summary
	recorder=$!
	eventually starts_after_seconds 0.2
	mkfifo sql
	background sqlite3 -cmd '.timeout 10000' pausewatch.pause <>sql >held
	echo 'BEGIN; SELECT count(*) FROM pauses;' >sql
	eventually test -s held
	touch stop
	wait "$recorder"
	run -1 grep DAMAGED summary
	expect_report '.total.collections.count > 0'
}

@test "--keep refuses what cannot work" {
	run -2 pausewatch record --keep 1m --no-recording -- true
	says "$output" "--keep needs a recording"
	run -2 pausewatch record --keep 1m --max-size 1M -- true
	says "$output" "at least 4M"
	run -2 pausewatch record --keep 10ms -- true
	says "$output" "from 1s"
}
