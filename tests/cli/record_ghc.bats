#!/usr/bin/env bats
# `record` and `bench` on GHC programs, against the runtime's own statistics.
# shellcheck disable=SC2154
load helpers

setup_file() {
	for mode in some all none; do
		ghc -v0 -O -rtsopts=$mode -outputdir "$BATS_FILE_TMPDIR" -o "$BATS_FILE_TMPDIR/$mode" "$WORKLOADS/Garbage.hs"
	done
	ghc -v0 -outputdir "$BATS_FILE_TMPDIR/awkward.d" -o "$BATS_FILE_TMPDIR/awkward" "$WORKLOADS/Awkward.hs"
}

@test "with or without -rtsopts, counts are the runtime's and stderr is the program's" {
	run -3 "$BATS_FILE_TMPDIR/all" +RTS -tstats
	count=$(grep -o '[0-9]* GCs' stats | cut -d' ' -f1)
	for mode in some all; do
		run -3 --separate-stderr pausewatch record -- "$BATS_FILE_TMPDIR/$mode"
		[ "$output" = 100003 ]
		[ "${stderr_lines[0]}" = "start 12345 end" ]
		[[ $stderr != *"(Gen:"* && $stderr != *"bytes allocated in"* ]]
		says "$(pausewatch report --details)" MUT productivity Residency
		expect_report --argjson count "$count" '.processes[0] | .runtime == "ghc" and .pid > 0 and
			.collections.count == $count and .own.allocated_bytes > 1e6'
	done
}

@test "statistics that the user asked for still reach them" {
	run -3 pausewatch record -- "$BATS_FILE_TMPDIR/some" +RTS -s
	says "$output" "bytes allocated in the heap"
	[[ $output != *"no statistics"* ]]
	expect_report '.processes[0].collections.count > 0'
}

@test "statistics that the program was linked to print still reach the user" {
	ghc -v0 -O -with-rtsopts=-s -outputdir "$BATS_FILE_TMPDIR" -o linked "$WORKLOADS/Garbage.hs"
	run -3 pausewatch record -- ./linked
	says "$output" "bytes allocated in the heap"
}

@test "--lines says that it does not work on GHC" {
	run -3 pausewatch record --lines -- "$BATS_FILE_TMPDIR/some"
	says "$output" "No lines were sampled"
}

@test "its children inherit no GHCRTS, and it runs without a temporary folder" {
	TMPDIR=/nonexistent run -0 --separate-stderr pausewatch record --no-recording -- "$BATS_FILE_TMPDIR/awkward" environment
	[ "$output" = Nothing ]
}

@test "a closed stderr does not kill a program that ignores it, and ends one that does not" {
	pausewatch record -- "$BATS_FILE_TMPDIR/awkward" chatter 2>&1 | head -1
	[ "${PIPESTATUS[0]}" -eq 0 ]
	expect_report '.processes[0].collections.count > 0'
	timeout 100 pausewatch record -- "$BATS_FILE_TMPDIR/awkward" flood 2>&1 | head -1
	[[ ${PIPESTATUS[0]} == @(1|141) ]]
}

@test "a stopped recorder leaves a bounded number of rows waiting, and counts the rest" {
	start_waiting pausewatch record -- "$BATS_FILE_TMPDIR/awkward" collect 120000 2>summary
	program=$(pgrep -P "$target" awkward)
	kill -STOP "$target"
	go
	eventually is_gone "$program"
	kill -CONT "$target"
	wait "$target"
	expect_report --argjson rows "$(sqlite3 pausewatch.pause 'SELECT count(*) FROM collections')" \
		'.processes[0] | .dropped_events > 0 and .dropped_events + $rows == .collections.count'
}

@test "a program that takes no RTS options runs, and the summary says why it is empty" {
	run -3 pausewatch record -- "$BATS_FILE_TMPDIR/none"
	says "$output" 100003 "printed no statistics" unknown
}

@test "a GHC program behind a script gets no GHCRTS" {
	run -3 --separate-stderr pausewatch record -- sh -c '"$1"' - "$BATS_FILE_TMPDIR/some"
	says "$stderr" "start 12345 end No supported runtime"
}

@test "bench takes a GHC program's own totals" {
	sed 's/(ExitFailure 3)/ExitSuccess/; s/(ExitFailure)/(..)/' "$WORKLOADS/Garbage.hs" >Fine.hs
	ghc -v0 -rtsopts Fine.hs
	pausewatch bench --rounds 2 --format json -e 'small::./Fine +RTS -A256k' -e 'large::./Fine +RTS -A16m' >table.json
	expect table.json '.comparisons | map({(.metric): .}) | add |
		.collections_per_iteration.ratio > 10 and .pause_per_minor.baseline_mean > 0'
}
