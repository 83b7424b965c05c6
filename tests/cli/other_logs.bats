#!/usr/bin/env bats
load helpers

report() {
	pausewatch report "$1" --format json >report.json
}

scavenge() {
	echo "[7:$1] $2 ms: Scavenge 4.3 (4.4) -> 3.8 (5.4) MB, 2.50 / 0.00 ms  (average mu = 1.000, current mu = 1.000) allocation failure; "
}

cycle() {
	echo "gc $1 @$1.000s 0%: 0.25+40+0.50 ms clock, 2+3/4/5+6 ms cpu, 4->4->1 MB, 5 MB goal, 2 P"
}

@test "a Go program's log agrees with its MemStats" {
	cat >main.go <<-'GO'
		package main

		import (
			"fmt"
			"runtime"
			"runtime/debug"
		)

		func main() {
			debug.SetGCPercent(-1)
			for i := 0; i < 40; i++ {
				runtime.GC()
			}
			var stats runtime.MemStats
			runtime.ReadMemStats(&stats)
			fmt.Println(stats.NumGC, stats.PauseTotalNs)
		}
	GO
	GOCACHE=$PWD/cache command go build -o program main.go
	GODEBUG=gctrace=1 ./program >truth 2>gc.log
	read -r cycles paused_ns <truth
	report gc.log
	# Cutting to two digits loses under a tenth of a pause, or under a microsecond.
	expect report.json ".processes[0] | .runtime == \"go\" and .collections.count == $cycles
		and .collections.minor == null and .pauses.count == 2 * $cycles
		and (.pauses.total_ms * 1e6 | . <= $paused_ns + 1 and . >= 0.9 * $paused_ns - 2000 * $cycles)"
}

@test "a restarted Go program is a new run, and a gap is counted" {
	{ cycle 1 && cycle 4 && printf 'working... ' && cycle 1; } >gc.log
	report gc.log
	expect report.json '[.processes[].pauses.total_ms] == [1.5, 0.75]
		and .processes[0].collections.missed == 2'
}

@test "a line cut inside its pause is reported, not read" {
	{ cycle 1 && cycle 2 | head -c 28; } >go.log
	{ scavenge 0xa 10 && scavenge 0xa 20 | head -c 55; } >v8.log
	for log in go.log v8.log; do
		report $log
		expect report.json '.processes[0].collections.count == 1'
		says "$(pausewatch report $log)" "not understood"
	done
}

@test "V8's kinds are told apart in every form" {
	needs_shared_logs
	for log in "$SHARED_LOGS"/v8/node{6,20,26}-{trace,nvp}.log "$SHARED_LOGS"/v8/node26-minor-ms.log; do
		minor=$(grep -cE 'Scavenge|Minor Mark|gc=s |"gc":"s"' "$log")
		major=$(grep -cE 'ms: (Incremental )?Mark-|gc=m[sc] |"gc":"mc"' "$log" || true)
		report "$log"
		expect report.json ".processes[0].collections | .minor == $minor and .major == $major"
	done
}

@test "each isolate is a run, and so is a restart" {
	{ scavenge 0xa 100 && scavenge 0xb 10 && scavenge 0xa 200 && scavenge 0xb 5; } >gc.log
	report gc.log
	expect report.json '[.processes[].pauses.count] | sort == [1, 1, 2]'
}

@test "more isolates than are followed at once lose no pause" {
	for isolate in $(seq 300); do scavenge "0x$isolate" 10; done >gc.log
	report gc.log
	expect report.json '[.processes[].pauses.count] | length == 300 and add == 300'
}

@test "the lines that V8 repeats when out of memory count once" {
	{ scavenge 0xa 10 && scavenge 0xa 20; } >lines
	{ cat lines && printf '\n<--- Last few GCs --->\n\n' && cat lines; } >gc.log
	report gc.log
	expect report.json '[.processes[].pauses.count] == [2]'
}

@test "an eventlog agrees with the runtime's summary of the same run" {
	needs_shared_logs
	for name in 8.2.2-ev 9.0.2-ev-map 9.0.2-ev-N2 9.0.2-ev-nonmoving; do
		trace=$SHARED_LOGS/ghc/ghc$name.trace.txt
		# The summary's count of syncs repeats that of major collections; the rows are right.
		read -r minor major syncs < <(awk '/ colls,/ { n[$2] = $3 } /# sync/ { s++ }
			END { print n[0], n[1], s + 0 }' "$trace")
		report "$SHARED_LOGS/ghc/ghc$name.eventlog"
		expect report.json ".processes[0] | .collections.minor == $minor
			and .collections.major == $major and .pauses.count == $minor + $major + $syncs"
	done
}

@test "a cut eventlog keeps its whole collections, and says that it is cut" {
	needs_shared_logs
	head -c 9000 "$SHARED_LOGS/ghc/ghc9.0.2-ev-map.eventlog" >cut.eventlog
	report cut.eventlog
	expect report.json '.processes[0].collections.count | . > 0 and . < 47'
	says "$(pausewatch report cut.eventlog)" "The eventlog is cut off"
}
