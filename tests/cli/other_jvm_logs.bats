#!/usr/bin/env bats
# OpenJ9, GraalVM's native images, and JFR files.
load helpers

report() {
	pausewatch report --format json "$@" >report.json
}

# exclusive ID SECOND MILLISECONDS ELEMENT...
exclusive() {
	echo "<exclusive-start id=\"$1\" timestamp=\"2026-03-09T10:15:$2.000\" intervalms=\"1.0\">"
	echo '</exclusive-start>'
	printf '%s\n' "${@:4}"
	echo "<exclusive-end id=\"$(($1 + 9))\" timestamp=\"2026-03-09T10:15:$2.100\" durationms=\"$3\" />"
}

openj9_log() {
	echo '<?xml version="1.0" ?>'
	echo '<verbosegc xmlns="http://www.ibm.com/j9/verbosegc" version="1">'
	exclusive 10 10 5.250 '<af-start id="11" />' '<gc-start type="scavenge">' '<mem-info free="100" total="1000" />' \
		'</gc-start>' '<gc-end type="scavenge" usertimems="7.0" systemtimems="1.0">' \
		'<mem-info free="800" total="1000" />' '</gc-end>' '<cycle-end type="scavenge" />'
	echo 'the program says: 1 <b & 2'
	exclusive 20 20 0.500 '<cycle-start type="global" />'
	exclusive 30 30 4.000 '<cycle-start type="scavenge" />' '<cycle-end type="scavenge" />'
	exclusive 40 40 90.000 '<gc-start type="global" />' '<cycle-end type="global" />'
}

@test "OpenJ9's pauses are its exclusive sections, and a concurrent cycle is one collection" {
	openj9_log >gc.xml
	for change in cat 'sed "s/^/web-1 | /"' 'fold -sw 50' 'tail -n +4' 'sed p' 'sed "s/</\&lt;/g"'; do
		echo "$change"
		sh -c "$change" <gc.xml | report -
		expect report.json '.processes | length == 1 and (.[0] | .pauses.count == 4 and .pauses.total_ms == 99.75
			and .collections.minor == 2 and .collections.major == 1 and (.elapsed_ms | near(30100; 0.01)))'
	done
	says "$(pausewatch report --format csv gc.xml)" "allocation failure" ",900,200"
}

@test "an OpenJ9 log that is cut inside a pause says so" {
	openj9_log | head -c -8 | report -
	expect report.json '.total.pauses.count == 3 and (.notes | any(contains("not understood")))'
}

@test "GraalVM's forms are all read, and not as HotSpot's" {
	cat >gc.log <<-'END'
		[1.000s] GC(0) Collect on allocation
		[1.004s] GC(0)   Eden: 4.50M->0.00M
		[1.004s] GC(0) Incremental GC (Collect on allocation) 20.00M->15.50M 4.000ms
		[2.000s] GC(3) Pause Full GC (java.lang.System.gc()) 55.50M->7.00M 16.000ms
	END
	cat >old.log <<-'END'
		[Full GC (CollectOnAllocation) 50176K->7168K, 0.0160000 secs]
		[Incremental GC (CollectOnAllocation) 44032K->4096K, 0.0040000 secs]
	END
	for log in old.log gc.log; do
		report $log
		expect report.json '.processes | length == 1 and (.[0] | .source == "GraalVM GC log"
			and .pauses.total_ms == 20 and .collections.minor == 1 and .collections.major == 1)'
	done
	expect report.json '.total | .collections.missed == 2 and .elapsed_ms == 2000'
}

@test "GraalVM's older Full GC is known by its shape, and a note says what its time lacks" {
	printf '%s\n' '[Full GC (Hint) 4096K->1024K, 0.0070000 secs]' \
		'[Full GC (A cause to come) 5120K->1024K, 0.0150000 secs]' | report -
	expect report.json '[.processes[] | [.source, .pauses.total_ms]] == [["GraalVM GC log", 22]]'
	expect report.json '.notes | length == 1 and any(contains("PrintGCSummary"))'
}

@test "OpenJ9's report advises no flag of HotSpot's for safepoints" {
	openj9_log | report -
	expect report.json '.total.pauses.count == 4 and (.notes | any(contains("-Xlog")) | not)'
}

@test "a JFR file has the pauses of the same JVM's log" {
	command -v java >/dev/null || skip "needs java"
	java -Xmx128m -Xmn32m -XX:+UseG1GC -XX:StartFlightRecording=filename=run.jfr \
		-Xlog:gc:file=gc.log::filecount=0 "$WORKLOADS/BeanCounts.java"
	pausewatch report --format json gc.log >log.json
	gzip <run.jfr | report -
	# The log also has the JVM's start, and times a pause from a little earlier.
	# shellcheck disable=SC2016
	expect report.json --slurpfile log log.json '$log[0].total as $log | .processes[0] | .description == "G1" and
		.pid > 0 and .collections.major == $log.collections.major and .pauses.count > 10 and
		.pauses.count <= $log.pauses.count and .pauses.total_ms <= $log.pauses.total_ms and
		.by_kind.major.pauses.total_ms > $log.by_kind.major.pauses.total_ms / 2'

	run -1 env PATH=/nonexistent "$BUILD/pausewatch" report run.jfr
	says "$output" "JFR file" "JDK 11 or later on PATH"
	run -1 pausewatch report <(head -c 5000 run.jfr)
	says "$output" "cannot read it"
}

@test "a JFR recording without GC events has an unknown number of pauses" {
	printf '%s\n' '<recording xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">' '</recording>' | report -
	expect report.json '.total.pauses.count == null and (.notes | any(contains("no GC events")))'
}
