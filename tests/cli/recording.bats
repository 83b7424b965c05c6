#!/usr/bin/env bats
# The recording survives kills, readers and full disks, and says what it lacks.
load helpers

# Pauses in quick succession until the file "stop" appears.
STORM='File.write("pid", $$); $keep = Array.new(200_000) { "" }
	(GC.start(full_mark: false, immediate_sweep: false); 20_000.times { Object.new }) until File.exist?("stop")'

has_collections() {
	[ "$(pausewatch report --format json | jq '.processes[0].collections.count')" -ge "$1" ]
}

@test "it is private, and the previous one is kept" {
	pausewatch record -- ruby -e '' first
	(umask 0 && pausewatch record -- ruby -e '' second)
	[ "$(stat -c %a pausewatch.pause)" = 600 ]
	says "$(pausewatch report pausewatch.pause.old)" first
	[ "$(echo pausewatch.*)" = "pausewatch.pause pausewatch.pause.old" ]
}

@test "an unwritable path is refused before the program starts" {
	mkdir folder
	for path in missing/x.pause folder /dev/null; do
		run -1 pausewatch record -o "$path" -- touch ran
		says "$output" "cannot write $path" "-o"
	done
	[ ! -e ran ]
}

@test "a second recorder keeps off a file that is being written" {
	background pausewatch record -- ruby -e "$STORM"
	eventually has_collections 1
	run -1 pausewatch record -- true
	says "$output" "another pausewatch is writing"
	touch stop
	wait $!
}

@test "after kill -9 of the program nothing that it collected is lost" {
	for ruby in "${RUBIES[@]}"; do
		run -137 --separate-stderr pausewatch record -- "$ruby" -e '
			100.times { GC.start(full_mark: false) }; $stdout.syswrite(GC.count); Process.kill(:KILL, $$)'
		expect_report --argjson count "$output" '.processes[0] |
			.collections.count + .own.count_before == $count and .own.total_time_resolution_ms == 1'
	done
}

@test "after kill -9 of the recorder the file opens, the hooks come out and the program runs on" {
	background pausewatch record -- ruby -e "$STORM"'
		GC.start; File.write("maps", File.read("/proc/self/maps"))'
	eventually test -s pid
	eventually has_collections 20
	started+=("$(<pid)")
	kill -9 $!
	reap $!
	touch stop
	eventually test -s maps
	run -1 grep pausewatch-ring maps
	expect_report '.processes[0].collections.count >= 20 and (.notes | any(test("interrupted")))'
}

@test "an idle program's last collection is saved although its sweep is unfinished" {
	background pausewatch record -- ruby -e 'File.write("pid", $$); GC.start(immediate_sweep: false); sleep'
	eventually test -s pid
	started+=("$(<pid)")
	eventually sh -c 'pausewatch report --format csv | grep "method.*unfinished"'
}

@test "a kill in mid-commit is recovered without changing the file" {
	pausewatch record -- ruby "$WORKLOADS/churn.rb" 2
	pausewatch report --format json >before.json
	run -137 sqlite3 pausewatch.pause 'PRAGMA cache_size = 1' 'BEGIN' 'UPDATE pauses SET wall_ns = 1' \
		'.shell kill -9 $PPID'
	sum=$(cat pausewatch.pause pausewatch.pause-journal | cksum)
	pausewatch report --format json | diff - before.json
	[ "$(cat pausewatch.pause pausewatch.pause-journal | cksum)" = "$sum" ]

	pausewatch record -- true
	pausewatch report --format json pausewatch.pause.old | diff - before.json
}

@test "a reader that never lets go of the file loses us nothing" {
	background pausewatch record -- ruby -e "$STORM"
	recorder=$!
	eventually has_collections 1
	mkfifo sql
	background sqlite3 pausewatch.pause <>sql >locked
	printf '.timeout 9000\nBEGIN; SELECT count(*) FROM pauses;\n.shell touch held\n' >sql
	eventually test -e held
	sleep 0.6
	touch stop
	wait "$recorder"
	expect_report '.processes[0] | .ending == "exit" and .dropped_events == 0 and
		.collections.count == .own.count'
}

@test "events dropped while the recorder is stopped are reported" {
	background pausewatch record -- ruby --disable-gems -e 'GC.start; sleep 0.01 until File.exist?("go")
		5000.times { GC.start(full_mark: false) }; File.write("done", "")' 2>summary
	eventually has_collections 1
	kill -STOP $!
	touch go
	eventually test -e "done"
	kill -CONT $!
	wait $!
	says "$(<summary)" DROPPED MISSED "at least"
	expect_report '.processes[0] | .dropped_events > 0 and .own.count > 5000 and
		.collections.count + .collections.missed == .own.count'
}

@test "the file stops growing at --max-size" {
	background pausewatch record --max-size 128K -- ruby -e "$STORM" 2>summary
	eventually grep "GC took" summary
	touch stop
	wait $!
	says "$(<summary)" "has reached --max-size"
	[ "$(stat -c %s pausewatch.pause)" -le 131072 ]
	expect_report '.processes[0].pauses.count > 0 and (.notes | any(test("max-size")))'
}

@test "a full disk gives a clear error, and spares the program and what was saved" {
	needs_namespaces
	mkdir small
	run -1 unshare --mount sh -c 'mount -t tmpfs -o size=200k none small
		pausewatch record -o small/x.pause -- ruby -e "$1"; status=$?
		cp small/x.pause* .; exit $status' - '
		GC.start
		sleep 0.1 until `pausewatch report small/x.pause 2>&1`.include?("GC took")
		GC.start(full_mark: false) while File.read("/proc/self/maps").include?("pausewatch-ring"); puts "survived"'
	says "$output" "cannot write small/x.pause" "No space left" survived
	says "$(pausewatch report x.pause)" "GC took" "could not be written to the end"
}

@test "a recording that was cut off before its first process does not claim that there was none" {
	background pausewatch record -- sh -c 'echo $$ >pid; exec sleep 60'
	eventually test -s pid
	kill -9 $! "$(<pid)"
	wait $! || true
	says "$(pausewatch report)" "stopped before any process was saved" "was interrupted"
}

@test "nothing is left in shared memory" {
	needs_namespaces
	run -0 --separate-stderr unshare --mount --ipc sh -c 'mount -t tmpfs none /dev/shm
		pausewatch record -- ruby -e "fork { GC.start }; Process.wait; Process.kill(:KILL, \$\$)"
		ls -A /dev/shm; tail -n +2 /proc/sysvipc/shm'
	[ -z "$output" ]
}

@test "the queries in the schema's documentation run" {
	pausewatch record -- ruby "$WORKLOADS/churn.rb" 1
	awk '/^```sql/ { file = "query" ++n; next } /^```/ { file = "" } file { print >file }' \
		"$ROOT/docs/recording.md"
	for query in query1 query2; do
		[ -n "$(sqlite3 -bail pausewatch.pause <"$query")" ]
	done
	for column in $(sqlite3 pausewatch.pause "SELECT c.name FROM sqlite_schema t, pragma_table_info(t.name) c"); do
		grep -q "\`$column\`" "$ROOT/docs/recording.md" || { echo "$column is not documented" && false; }
	done
}

@test "a program that writes over the recorder's claim on its ring is not reported as whole" {
	run -0 pausewatch record -- ruby -e 'GC.start
		ring = File.foreach("/proc/self/maps").grep(/pausewatch-ring/).first.hex
		File.open("/proc/self/mem", "r+b") { |memory| memory.pwrite([-1].pack("l"), ring) }
		5.times { GC.start }'
	says "$output" "wrote over"
}
