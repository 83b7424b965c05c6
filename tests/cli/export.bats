#!/usr/bin/env bats
# `export`, as other tools read it.
# shellcheck disable=SC2016
load helpers

LOGS=$ROOT/tests/fixtures/logs

# pprof_top TYPE UNIT
pprof_top() {
	command go tool pprof -top -lines -nodefraction=0 -sample_index="$1" -unit="$2" profile.pb.gz
}

# expect_trace FILTER: `of(CATEGORY)` gives a category's events.
expect_trace() {
	expect trace.json --slurpfile report report.json \
		'def of($category): .traceEvents | map(select(.cat == $category)); '"$1"
}

trace() {
	pausewatch export --format trace -o trace.json "$@"
	pausewatch report --format json "$@" >report.json
}

@test "pprof and folded stacks have annotate's totals" {
	pausewatch record --rate 251 -- ruby -e '2_000_000.times { "x" * 50 }' 2>/dev/null
	samples=$(pausewatch annotate --format json | jq '.rows | add')
	gc_ns=$(pausewatch annotate --by gc --format json | jq '.rows | add * 1e6 | round')
	pausewatch export --format pprof -o profile.pb.gz
	gzip -t profile.pb.gz
	says "$(pprof_top samples minimum)" "of $samples total" "-e:1"
	says "$(pprof_top gc ns)" "of ${gc_ns}ns total"
	says "$(pprof_top cpu ms)" "Type: cpu"
	[ "$(pausewatch export -f folded | awk '{ sum += $NF } END { print sum }')" = "$samples" ]
	[ "$(pausewatch export -f folded --by gc | awk '{ sum += $NF } END { printf "%.0f", sum }')" = "$gc_ns" ]
}

@test "odd names and samples without a stack survive" {
	pausewatch record -- ruby -e GC.start 2>/dev/null
	edit_recording "INSERT INTO frames VALUES (1, 1, 0, '<main>', 'a;b.rb'), (1, 2, 1, 'x;' || char(10) || 'y', NULL);
		INSERT INTO stacks VALUES (1, 1, 0, 1, 4), (1, 2, 1, 2, NULL);
		INSERT INTO samples VALUES (1, 1, 0, 0, 2, 7, 1), (1, 1, 0, 0, 0, 3, 1);"
	run -0 --separate-stderr pausewatch export -f folded
	[ "${#lines[@]}" -eq 2 ]
	[ "${lines[0]}" = "[no stack] 3" ]
	[[ ${lines[1]} == "<main> (a,b.rb:4);x,"*"y 7" ]]
	pausewatch export -f pprof >profile.pb.gz
	says "$(pprof_top samples minimum)" "of 10 total" "7 70.00% <main> a;b.rb:4"
	run -1 pausewatch export -f folded --by gc
	says "$output" "try --by cpu"
}

@test "a trace keeps a fork and an exec apart, and can select" {
	pausewatch record -- ruby -e 'GC.start; Process.wait(fork { GC.start }); exec "ruby", "-e", "GC.start"' 2>/dev/null
	trace
	expect_trace 'of("pauses") | map(.pid) | unique | length == 3'
	expect_trace 'of("phases") | map(.name) | unique == ["mark", "sweep"]'
	expect_trace 'of("heap") | any(.args.slots > 0)'
	trace --pid "$(jq '.processes[1].pid' report.json)"
	expect_trace 'of("pauses") | map(.pid) | unique | length == 1'
}

@test "phases are drawn only where their order is certain" {
	pausewatch record -- ruby -e GC.start 2>/dev/null
	edit_recording "DELETE FROM pauses;
		INSERT INTO pauses (process, collection, kind, start_ns, wall_ns, mark_wall_ns, sweep_wall_ns)
		VALUES (1, 2, 2, 10000, 3000, 1000, 2000), (1, 2, 2, 20000, 3000, 1000, 2000),
			(1, 3, 2, 30000, 3000, 3000, 0), (1, 3, 2, 40000, 3000, 0, 2000)"
	trace
	expect_trace 'of("phases") | map([.name, .ts, .dur]) == [["mark", 20, 1], ["sweep", 21, 2], ["mark", 30, 3]]'
	expect_trace 'of("pauses")[0].args | .mark_ms == 0.001 and .sweep_ms == 0.002'
}

@test "Firefox Profiler reads every pause of a trace" {
	local reader=$ROOT/node_modules/.bin/profiler-cli
	[ -x "$reader" ] || skip "needs profiler-cli: run npm ci"
	export PROFILER_CLI_NO_SYMBOLICATE=1 PROFILER_CLI_SESSION_DIR=$PWD
	pausewatch record -- ruby -e '5.times { GC.start }' 2>/dev/null
	trace
	# Its `load` gives the daemon only half a second to start.
	background "$reader" --daemon "$PWD/trace.json" --session s
	# A client that asks too early deletes the daemon's socket.
	eventually grep "Profile loaded" s.log
	"$reader" thread markers --session s --json >markers.json
	expect markers.json --slurpfile report report.json '
		.byType | map(select(.markerName | endswith(" pause"))) |
		(map(.count) | add) == $report[0].total.pauses.count and
		(map(.durationStats.max) | max | near($report[0].total.longest_pauses[0].wall_ms; 1e-4))'
}

@test "a log's trace has all its pauses, and nothing overlaps on a track" {
	for log in go.log jvm-unified.log jvm8.log v8.log ghc.log ghc.eventlog; do
		trace "$LOGS/$log"
		expect_trace 'of("pauses") | map(.dur / 1000) | max | near($report[0].total.longest_pauses[0].wall_ms; 1e-6)'
		expect_trace '.traceEvents | map(select(.ph == "X")) | group_by(.tid) |
			all([.[:-1], .[1:]] | transpose | all(.[0].ts + .[0].dur <= .[1].ts + 1e-4))'
	done
}

@test "what cannot be exported is refused, with the way out" {
	run -1 pausewatch export "$LOGS/go.log" -f pprof -o out
	says "$output" "has no samples" "record --lines"
	[ ! -e out ]
	run -1 script -qec "pausewatch export '$LOGS/go.log' -f pprof" /dev/null
	says "$output" "not for a terminal"
	echo '[info][gc] GC(0) Pause Young (Allocation Failure) 8M->1M(30M) 1.500ms' >untimed.log
	run -1 pausewatch export untimed.log -f trace
	says "$output" "no collection with a time"
	run -2 pausewatch export "$LOGS/go.log"
	run -2 pausewatch export "$LOGS/go.log" -f trace --by gc
}
