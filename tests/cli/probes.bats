#!/usr/bin/env bats
# `record -p --via probes`, on a Ruby that has them.
# shellcheck disable=SC2154
load helpers

setup_file() {
	needs_bpf
	LIBRUBY=$(ruby -e 'print File.read("/proc/self/maps")[%r{/\S*libruby\S*}]')
	grep -q gc__mark__begin "$LIBRUBY" || skip "this Ruby has no probes"
	export LIBRUBY
}

@test "totals are within 5% of bpftrace's on the same run, and the report says what probes miss" {
	for workload in "symbols.rb 300" "churn.rb 6"; do
		start_waiting ruby "$WORKLOADS/${workload% *}" "${workload#* }" --wait
		background bpftrace -f json -p "$target" -e "BEGIN { printf(\"ready\"); }
			$(sed "s|LIBRUBY|$LIBRUBY|" "$ROOT/tests/fixtures/gc_probes.bt")" >theirs.json
		tracer=$!
		eventually grep ready theirs.json
		attach --via probes -p "$target"
		sleep 0.3
		run -1 grep pausewatch "/proc/$target/maps"
		go
		wait "$recorder" "$tracer"
		tail -1 out >own.json
		expect_report --slurpfile theirs theirs.json --slurpfile own own.json '
			($theirs | map(select(.type == "map").data) | add) as $ns | .processes[0] |
			(.mark.wall_ms | near($ns["@mark"] / 1e6; 0.05)) and (.sweep.wall_ms | near($ns["@sweep"] / 1e6; 0.05)) and
			.collections.count == ($own[0].block | .minor + .major) and
			.collections.minor == null and .collections.missed == null and .pauses.cpu_ms == null'
	done
	says "$(<summary)" "cannot see kinds" "incremental marking" "Mark + sweep total"
}

@test "probes are the fallback where ptrace is refused" {
	start_waiting ruby -e '$stdout.sync = true; puts $$; gets; 3.times { GC.start }'
	background strace -o /dev/null -p "$target"
	eventually grep 'TracerPid:.[1-9]' "/proc/$target/status"
	attach -p "$target"
	go
	wait "$recorder"
	says "$(<summary)" "using its probes instead"
	expect_report '.processes[0] | .source == "probes" and .collections.count == 3'
}

@test "without BPF rights, it says so" {
	start_waiting ruby -e '$stdout.sync = true; puts $$; gets'
	run -1 setpriv --bounding-set -bpf,-sys_admin,-perfmon pausewatch record --via probes -p "$target"
	says "$output" "needs BPF rights" root
}

@test "CAP_BPF and CAP_PERFMON either do, or are not what is asked for" {
	start_waiting ruby -e '$stdout.sync = true; puts $$; gets'
	run setpriv --bounding-set -sys_admin pausewatch record --via probes --duration 0.1s -p "$target"
	if [ "$status" -eq 0 ]; then
		says "$output" "Ready!"
	else
		says "$output" "with CAP_SYS_ADMIN"
		[[ $output != *CAP_BPF* ]]
	fi
}

@test "an exec ends the recording by probes, and it says so" {
	start_waiting ruby -e '$stdout.sync = true; puts $$; gets; GC.start; exec "sleep", "600"'
	attach --via probes -p "$target"
	go
	eventually is_gone "$recorder"
	says "$(<summary)" "process $target called exec"
	expect_report '.processes[0].collections.count == 1'
}

@test "a build without probes is named as such" {
	start_waiting "${RUBIES[-1]}" -e '$stdout.sync = true; puts $$; gets'
	if grep -qs gc__mark__begin "$(grep -om1 '/\S*libruby\S*' "/proc/$target/maps")"; then
		skip "every Ruby here has probes"
	fi
	run -1 pausewatch record --via probes -p "$target"
	says "$output" "has no probes" "--via agent"
}
