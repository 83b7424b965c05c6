#!/usr/bin/env bats
# `record` and `bench` on JVMs, against the JVM's own counts.
# shellcheck disable=SC2154
load helpers

setup_file() {
	javac -d "$BATS_FILE_TMPDIR" "$WORKLOADS/Churn.java"
}

CHURN=(-XX:+UseSerialGC -Xmn4m -cp "$BATS_FILE_TMPDIR" Churn 3)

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

@test "bench gives JRuby's collections by iteration" {
	echo 'require "harness"; n = 0; run_benchmark(1) { java.lang.System.gc if (n += 1) == 2 }' >gc.rb
	pausewatch bench --rounds 1 --warmup 0 --bench 3 --format json \
		-e 'jruby --dev --disable-gems -J-XX:+UseSerialGC' gc.rb >table.json
	expect pausewatch-bench.json '.runs[0].iterations | .majors == [0, 1, 0] and .pause_ms[1] > 0 and .mark_ms == null'
	expect table.json '.measurements | any(.metric == "pause_per_major" and .mean > 0)'
}
