#!/usr/bin/env bats
# Stopped time: pauses, the wait to begin them, and safepoints that are not GC.
load helpers

report() {
	pausewatch report --format json "$@" >report.json
}

# A wait of 300 ms before a pause of 2 ms, and a thread dump of 50 ms, in a run of 2 s.
write_log() {
	local pause='[1.000s][gc] GC(0) Pause Young (Allocation Failure) 9M->1M(64M) 2.000ms'
	local stopped='Total time for which application threads were stopped:'
	case $1 in
	8) cat <<-END ;;
		OpenJDK 64-Bit Server VM (25.402-b06) for linux-amd64 JRE (1.8.0_402-b06)
		0.998: [GC (Allocation Failure)  9000K->1000K(64000K), 0.0020000 secs]
		1.000: $stopped 0.3020000 seconds, Stopping threads took: 0.3000000 seconds
		2.000: $stopped 0.0500000 seconds, Stopping threads took: 0.0010000 seconds
	END
	11) cat <<-END ;;
		[0.001s][gc] Using Serial
		[0.998s][safepoint] Entering safepoint region: GenCollectForAllocation
		$pause
		[1.000s][safepoint] Leaving safepoint region
		[1.000s][safepoint] $stopped 0.3020000 seconds, Stopping threads took: 0.3000000 seconds
		[1.951s][safepoint] Entering safepoint region: ThreadDump
		[2.000s][safepoint] $stopped 0.0500000 seconds, Stopping threads took: 0.0010000 seconds
	END
	*) cat <<-END ;;
		[0.001s][gc] Using Serial
		$pause
		[1.000s][safepoint] Safepoint "GenCollectForAllocation", Time since last: 5 ns, Reaching safepoint: 300000000 ns, At safepoint: 2000000 ns, Total: 302000000 ns
		[2.000s][safepoint] Safepoint "ThreadDump", Time since last: 5 ns, Reaching safepoint: 1000000 ns, Cleanup: 1000000 ns, At safepoint: 48000000 ns, Total: 50000000 ns
	END
	esac >gc.log
}

@test "a JVM is stopped for as long as its own clock says, recorded or from its log" {
	command -v java >/dev/null || skip "needs java"
	javac -d . "$WORKLOADS/SlowSafepoint.java"
	for java in "${JAVAS[@]}"; do
		pausewatch record -- "$java" -Xbatch -Xmx128m -Xmn24m -XX:+UseParallelGC \
			'-Xlog:gc*,safepoint:file=gc.log::filecount=0' -cp . SlowSafepoint >clock.json 2>summary
		says "$(<summary)" "The program was stopped for" ThreadDump
		for input in pausewatch.pause gc.log; do
			report "$input"
			# shellcheck disable=SC2016
			expect report.json --slurpfile clock clock.json '.processes[0] |
				(.stopped.total_ms | near($clock[0].stalled_ms; 0.25)) and
				(.stopped.max_ms | near($clock[0].longest_ms; 0.25)) and
				.stopped.safepoints.reaching_ms > .pauses.total_ms and
				(.stopped.safepoints.operations | any(.name == "ThreadDump" and .count == 3)) and
				(.utilisation[] | select(.window_ms == 100).minimum) == 0'
		done
	done
}

@test "every form of safepoint line gives the same figures" {
	for version in 8 11 17; do
		write_log "$version"
		report gc.log
		expect report.json --argjson version "$version" '.notes == [] and (.total |
			.pauses.total_ms == 2 and .utilisation[3].minimum == 0.698 and
			(.stopped | .total_ms == 352 and .max_ms == 302 and .share == 0.176) and
			(.stopped.safepoints | .reaching_ms == 301 and .gc.total_ms == 302 and
				(.operations | map([.name, .total_ms])) ==
					[[if $version > 8 then "ThreadDump" else null end, 50]]))'
	done
}

@test "the report leads with stopped time only where it is well above the pauses" {
	write_log 17
	says "$(pausewatch report gc.log | head -5)" "stopped for 17.6% of the time"
	says "$(pausewatch report --format markdown gc.log)" "### The program was stopped" "| ThreadDump |"
	sed -i 's/300000000/100000/; s/302000000/2100000/; s/Total: 50000000/Total: 1500000/' gc.log
	run -0 pausewatch report --details gc.log
	[[ $output != *"was stopped for"* ]]
	says "$output" "Stopped: 3.60 ms" "1 safepoint not for GC (ThreadDump 1.50 ms)"
}

@test "a stretch inside the wait for a safepoint is all stopped, and no GC" {
	write_log 17
	report --since 0.8 --until 0.9 gc.log
	expect report.json '.total | .stopped.share == 1 and .gc_share == 0'
}

@test "a log without safepoint lines says that they are not covered" {
	write_log 17
	# Another run: a copy of the same pause would count once.
	grep -v Safepoint gc.log | sed "s/9M->1M(64M) 2.000ms/8M->1M(64M) 3.000ms/" >pauses.log
	report pauses.log
	expect report.json '.total.stopped == null and (.notes[0] | contains("not covered") and contains("safepoint"))'
	report pauses.log gc.log
	expect report.json '.total.stopped == null and .processes[1].stopped.total_ms == 352'
}

@test "a log of safepoints alone has stopped time and no count of collections" {
	write_log 17
	grep Safepoint gc.log | report -
	expect report.json '.total | .stopped.total_ms == 352 and .collections.count == null and .gc_share == null'
}

@test "a pause whose safepoint line is missing still counts as stopped" {
	write_log 17
	grep -v GenCollect gc.log | report -
	expect report.json '.total.stopped.total_ms == 52 and (.notes[0] | contains("no safepoint line for 1"))'
}

@test "the page leads with stopped time, and the trace has the safepoints" {
	write_log 17
	pausewatch export --format trace gc.log >trace.json
	expect trace.json '[.traceEvents[] | select(.cat == "safepoints").dur] == [302000, 50000]'
	pausewatch report --format html -o page.html gc.log
	node "$ROOT/tests/browser/look.mjs" page.html >page.json
	expect page.json '.problems == [] and .phone_overflow <= 0 and .sections[:2] == ["findings", "safepoints"] and
		(.text | test("Time stopped\\s+17.6%[\\s\\S]*Time paused[\\s\\S]*ThreadDump"))'
}
