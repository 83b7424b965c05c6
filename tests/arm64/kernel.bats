#!/usr/bin/env bats
# The arm64 build on an arm64 kernel.
# shellcheck disable=SC2154,SC2016
load ../cli/helpers

WAITS='$stdout.sync = true; puts $$; gets; before = GC.count; 7.times { GC.start }; puts GC.count - before'

switches_of() {
	grep ctxt_switches "/proc/$1/status"
}

@test "--native gives functions their shares and their callers" {
	pausewatch record --native -- ruby --disable-gems -r"$BUILD/slow_marking" \
		-e '200.times { GC.start(full_mark: false) }' 2>summary
	expect_report '(.collector_functions | map({key: .name, value: .}) | from_entries) as $f |
		[$f.mark_most, $f.mark_some, $f.mark_inlined | 100 * .self / $f.mark_all.total] as $shares |
		([$shares, [60, 30, 10]] | transpose | all(.[0] - .[1] | fabs < 8)) and
		($f.mark_most.callers | map(.name)) == ["mark_all"] and $f.vm_exec_core == null and
		($f["[callers unknown]"].total // 0) < ([.collector_functions[].self] | add) / 50'
}

# Debian's kernel allows perf events to root only.
@test "timers put CPU time on truth.rb's lines as 60/30/10" {
	pausewatch record --rate 251 -- setpriv --reuid 65534 ruby --disable-gems "$WORKLOADS/truth.rb" 20 flat 2>summary
	says "$(<summary)" "timers took samples"
	shares_hold truth.rb flat 5 self
}

@test "an agent and heap -p are refused, and the process is not even woken" {
	start_waiting ruby --disable-gems -e "$WAITS"
	eventually grep -q '^State:.S' "/proc/$target/status"
	before=$(switches_of "$target")
	for options in '--via agent' --lines --requests; do
		# shellcheck disable=SC2086
		run -1 pausewatch record $options -p "$target"
		says "$output" "only on x86-64" "pausewatch record --"
	done
	run -1 pausewatch heap -p "$target"
	says "$output" "only on x86-64" ObjectSpace.dump_all
	[ "$(switches_of "$target")" = "$before" ]
}

@test "a process that is no Ruby is named as such" {
	background sleep 600
	run -1 pausewatch record -p $!
	says "$output" "not a supported runtime"
}

@test "an attach uses the probes, and counts what Ruby counts" {
	start_waiting ruby --disable-gems -e "$WAITS"
	attach -p "$target"
	go
	wait "$recorder"
	says "$(<summary)" "only on x86-64" "using its probes instead"
	expect_report --argjson own "$(tail -1 out)" '.processes[0] |
		.source == "probes" and .collections.count == $own and .mark.wall_ms > 0 and .sweep.wall_ms > 0'
}

@test "perf events put CPU time on truth.rb's lines as 60/30/10" {
	pausewatch record --rate 251 -- ruby --disable-gems "$WORKLOADS/truth.rb" 20 flat 2>summary
	says "$(<summary)" "Samples are of user time"
	shares_hold truth.rb flat 5 self
}

@test "samples that meet threads, fibers, overflows and compaction leave the program sound" {
	pausewatch record --rate 1000 --allocations -- ruby --disable-gems "$WORKLOADS/hostile.rb" 5 >out 2>summary
	[ "$(<out)" = sound ]
	expect_report '.total.collections.missed == 0 and .profile.cpu.samples > 0'
}
