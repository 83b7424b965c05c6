#!/usr/bin/env bats
load helpers

JVM_LOGS=$SHARED_LOGS/jvm

report() {
	pausewatch report --format json "$@" >report.json
}

@test "a real JVM's log has the counts of its MXBeans, with any decorators" {
	command -v java >/dev/null || skip "needs java"
	for collector in Serial Parallel; do
		java -Xmx128m -Xmn32m "-XX:+Use${collector}GC" '-Xlog:gc*:file=usual.log::filecount=0' \
			-Xlog:gc:file=bare.log:none:filecount=0 \
			'-Xlog:gc*:file=nanos.log:timenanos,tags:filecount=0' \
			"$WORKLOADS/BeanCounts.java" >beans.json
		for log in usual.log bare.log nanos.log; do
			report "$log"
			# shellcheck disable=SC2016
			expect report.json --slurpfile beans beans.json '
				.processes | length == 1 and
				(.[0].collections | {minor, major}) == $beans[0] and $beans[0].minor > 0'
		done
		expect report.json ".processes[0] | .start_ms > 0 and .description == \"$collector\""
	done
}

@test "G1's mixed and full collections and its cycles are major" {
	needs_shared_logs
	log=$JVM_LOGS/jdk17-g1.log
	minor=$(grep -cE 'Pause Young \((Normal|Concurrent Start|Prepare Mixed).*ms$' "$log")
	major=$(grep -cE '(Pause Young \(Mixed|Pause Full|Concurrent Mark Cycle).*ms$' "$log")
	report "$log"
	expect report.json ".total.collections | .minor == $minor and .major == $major"
}

@test "generational ZGC's cycles have their kinds, though they overlap" {
	needs_shared_logs
	log=$JVM_LOGS/jdk25-zgc.log
	report "$log"
	expect report.json ".total.by_kind | .minor.pauses.count == $(grep -c ' y: Pause' "$log") and
		.major.count == $(grep -c 'Major Collection (.*)$' "$log")"
}

@test "a full collection inside a young one is timed once" {
	cat >gc.log <<-'END'
		[1.000s][gc] GC(8) Pause Full (Allocation Failure) 60M->20M(61M) 40.000ms
		[1.000s][gc] GC(7) Pause Young (Allocation Failure) 60M->20M(61M) 41.000ms
	END
	report gc.log
	expect report.json '.total.pauses.total_ms == 41'
}

@test "allocation stalls are no pauses" {
	needs_shared_logs
	log=$JVM_LOGS/jdk21-zgc-tight.log
	report "$log"
	expect report.json ".processes[0] | .stalls.count == $(grep -c 'Allocation Stall (.*ms$' "$log") and
		.pauses.count == $(grep -cE 'GC\([0-9]+\) Pause .*ms$' "$log")"
}

@test "rotated files are one run, and a missing one is noted" {
	needs_shared_logs
	log=$JVM_LOGS/jdk17-g1-rotated.log
	report "$log"*
	expect report.json '(.processes | length) == 1 and .total.pauses.count == 44 and
		(tostring | contains("files skip") | not)'
	run -0 pausewatch report "$log" "$log.0"
	says "$output" "The files skip from GC("
}

@test "a restart begins a new run, with a header or without" {
	needs_shared_logs
	for log in jdk17-g1.log jdk8-g1.log jdk17-g1-dec-none.log; do
		# With the same dates and pauses, they would be copies of one run.
		{
			cat "$JVM_LOGS/$log" && sed 's/2026-/2027-/g' "$JVM_LOGS/$log"
			tail -n +4 "$JVM_LOGS/$log" | sed 's/2026-/2028-/g; s/ms$/1ms/'
		} >gc.log
		report gc.log
		expect report.json '[.processes[].pauses.count] | length == 3 and .[0] == .[1]'
	done
}

@test "a log that cannot show pauses names the flag that would" {
	needs_shared_logs
	report "$JVM_LOGS/jdk25-zgc-gconly.log"
	expect report.json '.total | .pauses.count == null and .collections.count > 0'
	run -0 pausewatch report "$JVM_LOGS/jdk25-zgc-gconly.log"
	says "$output" "-Xlog:gc*"
}

@test "a pause cut inside its duration is reported, and not counted" {
	printf '%s\n%s' 'GC(0) Pause Full (System.gc()) 9M->1M(64M) 2.000ms' \
		'GC(1) Pause Full (System.gc()) 9M->1M(64M) 12' >gc.log
	report gc.log
	expect report.json '.total.pauses.count == 1 and (tostring | contains("not understood"))'
}

@test "G1 in a tight heap has each pause, cycle and failure once, by its name" {
	command -v java >/dev/null || skip "needs java"
	java -Xmx64m -XX:+UseG1GC '-Xlog:gc*:file=gc.log::filecount=0' "$WORKLOADS/TightHeap.java" || true
	report gc.log
	# shellcheck disable=SC2016
	expect report.json --argjson aborted "$(grep -c 'Concurrent Mark Abort' gc.log)" \
		--argjson failed "$(grep -cE 'To-space exhausted|Evacuation Failure.*ms$' gc.log)" \
		--argjson cpu "$(sed -nE 's/.*User=(.*)s Sys=(.*)s Real.*/\1 \2/p' gc.log | jq -s add)" '
		def count(pattern): [.causes[] | select(.cause // "" | test(pattern)).count] | add // 0;
		.total | $failed > 0 and count("To-space exhausted|Evacuation Failure") == $failed and
		count("Abort") >= $aborted and (.by_kind.other.count // 0) == count("Abort") and
		(.causes | all(.cause)) and .collections.missed == 0 and (.pauses.cpu_ms | near($cpu * 1000; 1e-6)) and
		.pauses.total_ms + .concurrent.total_ms < .elapsed_ms'
}

@test "the pauses inside a G1 cycle are not concurrent time, and an aborted cycle is no major" {
	cat >gc.log <<-'END'
		[1.000s][gc] GC(0) Pause Young (Concurrent Start) (G1 Humongous Allocation) 9M->8M(64M) 5.000ms
		[1.000s][gc] GC(1) Concurrent Mark Cycle
		[1.050s][gc] GC(1) Pause Remark 9M->8M(64M) 10.000ms
		[1.090s][gc] GC(1) Pause Cleanup 9M->8M(64M) 5.000ms
		[1.100s][gc] GC(1) Concurrent Mark Cycle 100.000ms
		[2.000s][gc] GC(2) Concurrent Mark Cycle
		[2.090s][gc] GC(3) Pause Full (G1 Compaction Pause) 9M->8M(64M) 80.000ms
		[2.100s][gc,marking] GC(2) Concurrent Mark Abort
		[2.100s][gc] GC(2) Concurrent Mark Cycle 100.000ms
	END
	report gc.log
	expect report.json '.total | .concurrent == {count: 2, total_ms: 105, max_ms: 85} and .collections.major == 2 and
		(.causes | any(.cause == "Concurrent Mark Cycle (G1 Humongous Allocation)"))'
}

@test "pauses that rounded stamps put out of order keep their utilisation, and others get a note" {
	cat >gc.log <<-'END'
		[0.001s][gc] Using G1
		[1.000s][gc] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 9M->1M(64M) 0.100ms
		[1.000s][gc] GC(1) Pause Young (Normal) (G1 Evacuation Pause) 9M->1M(64M) 0.700ms
	END
	report gc.log
	expect report.json '.total.utilisation[0].minimum == 0.2'
	echo '[0.950s][gc] GC(2) Pause Young (Normal) (G1 Evacuation Pause) 9M->1M(64M) 1.000ms' >>gc.log
	report gc.log
	expect report.json '.total.utilisation[0].minimum == null and (.notes | any(contains("out of order")))'
}

@test "GC ids that a log skips are missed collections" {
	awk 'BEGIN { print "[0.001s][gc] Using Serial"
		for (i = 0; i < 500; i++) if (i != 3 && (i < 100 || i >= 300))
			printf "[%d.000s][gc] GC(%d) Pause Young (Allocation Failure) 9M->1M(64M) 1.000ms\n", i + 1, i }' >gc.log
	report gc.log
	expect report.json '.total.collections | .count == 299 and .missed == 201'
	says "$(pausewatch report gc.log)" "at least" "MISSED: 201"
	# A log that begins late lacks nothing of the time that it covers.
	tail -n 100 gc.log | report -
	expect report.json '.total.collections.missed == 0'
}

@test "a header that does not show that collections were logged gives no count of 0" {
	echo '[0.004s][info][gc,init] Version: 17.0.15+6 (release)' | report -
	expect report.json '.total.collections.count == null'
	echo '[0.004s][info][gc] Using G1' | report -
	expect report.json '.total.collections.count == 0'
}
