#!/usr/bin/env bats
# `record` and `bench` on JVMs, against the JVM's own counts.
# shellcheck disable=SC2154
load helpers

setup_file() {
	javac -d "$BATS_FILE_TMPDIR" "$WORKLOADS"/{Churn,Collect}.java
	jar cf "$BATS_FILE_TMPDIR/collect.jar" -C "$BATS_FILE_TMPDIR" Collect.class
}

CHURN=(-XX:+UseSerialGC -Xmn4m -cp "$BATS_FILE_TMPDIR" Churn 3)
COLLECT=(-XX:+UseSerialGC -Xmn1m -Xmx32m -cp "$BATS_FILE_TMPDIR/collect.jar" Collect)
IFS=: read -ra JRUBIES <<<"$(command -v jruby)${PAUSEWATCH_TEST_JRUBIES:+:$PAUSEWATCH_TEST_JRUBIES}"

agrees_with_jvm() {
	tail -1 out >own.json
	expect_report --slurpfile own own.json '.processes | length == 1 and (.[0] | .runtime == "jvm" and
		.collections.count == $own[0].count and .collections.major >= 1 and .gc_share > 0 and .gc_share < 1)'
}

open_logs_of_ours() {
	find "/proc/$target/fd" -lname '/tmp/pausewatch-*.log*' | wc -l
}

@test "a launched JVM's counts are its own, and its own log and stderr are as they were" {
	for java in "${JAVAS[@]}"; do
		pausewatch record -- "$java" -Xlog:gc:file=mine.log "${CHURN[@]}" >out 2>summary
		agrees_with_jvm
		[ "$(grep -c Pause mine.log)" -eq "$(jq .count own.json)" ]
		run -1 grep "Picked up" summary
		run -1 compgen -G "/tmp/pausewatch-*-$(jq '.processes[0].pid' report.json).log*"
	done
}

@test "a JVM behind a script is recorded" {
	pausewatch record -- sh -c 'java "$@"; true' - "${CHURN[@]}" >out
	agrees_with_jvm
}

@test "an attached JVM's counts are its own, and our log is turned off again" {
	for java in "${JAVAS[@]}"; do
		start_waiting "$java" -Xlog:gc:file=mine.log "${CHURN[@]}" --wait
		run -0 pausewatch record --duration 0.1 -p "$target"
		says "$output" "Ready!" "0 pauses"
		[ "$(open_logs_of_ours)" -eq 0 ]
		attach -p "$target"
		[ "$(open_logs_of_ours)" -eq 1 ]
		go
		wait "$recorder"
		agrees_with_jvm
		[ "$(wc -l <out)" -eq 2 ]
		grep -q "Pause Full" mine.log
	done
}

@test "a JVM that does not allow attaching is not signalled" {
	start_waiting java -XX:+DisableAttachMechanism "${CHURN[@]}" --wait
	run -1 pausewatch record -p "$target"
	says "$output" DisableAttachMechanism
	go
	wait "$target"
	[ "$(wc -l <out)" -eq 2 ]
}

@test "a JVM whose file of options forbids attaching prints no thread dump, and its log is deleted" {
	echo -XX:+DisableAttachMechanism >options
	for counters in -XX:{+,-}UsePerfData; do
		start_waiting pausewatch record --duration 0.5 -- java "$counters" @options "${CHURN[@]}" --wait 2>summary
		eventually grep "long" summary
		go
		wait "$target"
		[ "$(wc -l <out)" -eq 2 ]
		says "$(<summary)" "could not be turned off" DisableAttachMechanism
		run -1 compgen -G "/tmp/pausewatch-*-$(head -1 out).log*"
	done
}

@test "an OpenJ9 or a JDK 8 gets none of our options" {
	mkdir -p j9/{bin,lib/j9vm} old/{bin,lib}
	touch j9/lib/modules old/lib/rt.jar
	for home in j9:OpenJ9 "old:before JDK 9"; do
		cp /bin/echo "${home%:*}/bin/java"
		run -0 --separate-stderr pausewatch record --lines -- "${home%:*}/bin/java" Main
		[ "$output" = Main ]
		says "$stderr" "${home#*:}"
	done
}

@test "a script named java may run a JDK 8, so it gets no arguments of ours" {
	printf '#!/bin/sh\necho "$@"\n' >java
	chmod +x java
	run -0 --separate-stderr pausewatch record -- ./java Main
	[ "$output" = Main ]
}

@test "-Xlog:disable does not turn our log off, and the title is what the user typed" {
	echo "-Xss1m '-Xlog:disable' # The rest is a comment: Main" >options
	for option in -Xlog:disable @options -XX:VMOptionsFile=hotspot; do
		echo -Xlog:disable >hotspot
		pausewatch record --lines -- java "$option" "${COLLECT[@]}" 100 -Xlog:disable >out
		expect_report --slurpfile own out --arg title "java $option -XX:+UseSerialGC" \
			'.processes[0] | .collections.count == $own[0].count and (.title | startswith($title))'
	done
}

@test "where our log is disabled or the JVM fails to start, collections are unknown and not 0" {
	for option in -Xlog:disable -XX:NoSuchOption; do
		run pausewatch record -- sh -c 'java "$@"' - "$option" "${COLLECT[@]}" 10
		says "$output" "stayed empty"
		[[ $output != *" 0 pauses"* ]]
		expect_report '.processes[0] | .collections.count == null and .gc_share == null'
	done
}

@test "figures end where the JVM's logs are disabled as it runs" {
	start_waiting java "${COLLECT[@]}" 10 --wait
	attach -p "$target"
	jcmd "$target" VM.log disable
	eventually is_gone "$recorder"
	says "$(<summary)" "closed pausewatch's GC log"
}

@test "a JVM that archives its classes runs under --lines, and is sampled" {
	for java in "${JAVAS[@]}"; do
		run -0 pausewatch record --lines -- "$java" -XX:ArchiveClassesAtExit=version.jsa -version
		start_waiting pausewatch record --rate 5000 -- "$java" -XX:ArchiveClassesAtExit=collect.jsa \
			-Xlog:gc:file=mine.log "${COLLECT[@]}" 1000 --wait 2>summary
		eventually sh -c "grep -qx pausewatch /proc/$(<out)/task/*/comm"
		go && go
		wait "$target"
		expect_report --argjson own "$(grep -c Pause mine.log)" '.processes[0].collections.count == $own and
			(.profile.cpu.lines | any(.file == "Collect.java"))'
		[ "$(wc -l <out)" -eq 2 ]
		run -1 grep WARNING summary
		"$java" -Xshare:on -XX:SharedArchiveFile=collect.jsa "${COLLECT[@]}" 1
		rm -f ./*.jsa
	done
}

@test "a JRuby that has no archive of classes yet runs under --lines, and is sampled" {
	for jruby in "${JRUBIES[@]}"; do
		JRUBY_JSA=$(mktemp -up "$PWD") run -0 --separate-stderr pausewatch record --lines -- \
			"$jruby" --dev --disable-gems -e 'p 42'
		[ "$output" = 42 ]
		expect_report '.processes[0].title | startswith("jruby") and endswith("p 42")'
		expect report.json '.profile.cpu.samples > 0'
	done
}

@test "the JDK's tools, wrapped commands and JRuby scripts are recorded without a line on stderr" {
	printf '#!/usr/bin/env jruby\n' >script
	chmod +x script
	echo 'class Empty {}' >Empty.java
	export JRUBY_OPTS="--dev --disable-gems"
	for command in "javac Empty.java" "jar cf empty.jar Empty.class" "env A=1 nice -n 5 timeout 5m java -version" ./script; do
		read -ra words <<<"$command"
		run -0 pausewatch record -- "${words[@]}"
		[[ $output != *"Picked up"* ]]
		expect_report '.processes | length == 1 and .[0].collections.count != null and (.[0].title | test("Xlog") | not)'
	done
	run -0 --separate-stderr pausewatch record -- nice echo java
	[ "$output" = java ]
}

# The limit on file size makes the log rotate early.
@test "collections that rotate away while the recorder is stopped are counted, and its absence is not" {
	start_waiting prlimit --fsize=1000000 pausewatch record -- java "${COLLECT[@]}" 5000 --wait 2>summary
	kill -STOP "$target"
	go
	eventually grep count out
	[ "$(cat /tmp/pausewatch-*-"$(head -1 out)".log* | wc -c)" -lt 1100000 ]
	go
	eventually is_gone "$(head -1 out)"
	sleep 1
	resumed=$(date +%s%3N)
	kill -CONT "$target"
	wait "$target"
	tail -1 out >own.json
	expect_report --slurpfile own own.json '.processes[0] | .collections.missed > 0 and
		.collections.count + .collections.missed == $own[0].count'
	[ "$(sqlite3 pausewatch.pause 'SELECT (epoch_ns + end_ns) / 1000000 FROM processes')" -lt $((resumed - 900)) ]
}

# A real JVM takes too long to start, so a shell writes each log. Memory also depends on how many logs
# wait at once, so the most that ever do come first, while the recorder is stopped.
# bats test_tags=long_in_target
@test "the recorder forgets each JVM that has ended" {
	cat >logs <<-'END'
		file=${JDK_JAVA_OPTIONS#*file=} && file=${file%%%p*}
		kill -STOP "$PPID"
		for _ in $(seq 30); do
			for _ in $(seq 100); do sh -c 'echo "[1ns][info][gc] Using G1" >"$0$$.log"' "$file"; done
			kill -CONT "$PPID"
			while [ -n "$(find /tmp -maxdepth 1 -path "$file*")" ]; do sleep 0.01; done
			awk '/RssAnon/ { print $2 }' "/proc/$PPID/status"
		done
	END
	ASAN_OPTIONS=$ASAN_OPTIONS:quarantine_size_mb=0:thread_local_quarantine_size_kb=0 \
		pausewatch record --no-recording -- sh logs >kilobytes 2>summary
	says "$(<summary)" "3,000 processes"
	expect kilobytes --slurp '.[29] - .[4] < 300'
}

# bats test_tags=long_in_target
@test "bench gives JRuby's collections by iteration" {
	echo 'require "harness"; n = 0; run_benchmark(1) { java.lang.System.gc if (n += 1) == 2 }' >gc.rb
	pausewatch bench --rounds 1 --warmup 0 --bench 3 --format json \
		-e 'jruby --dev --disable-gems -J-XX:+UseSerialGC' gc.rb >table.json
	expect pausewatch-bench.json '.runs[0].iterations | .majors == [0, 1, 0] and .pause_ms[1] > 0 and .mark_ms == null'
	expect table.json '.measurements | any(.metric == "pause_per_major" and .mean > 0)'
}
