#!/usr/bin/env bats
# Programs with Ractors, against each Ractor's own GC.stat.
# shellcheck disable=SC2154
load helpers

# Sets $ruby to the last Ruby that meets the requirements.
find_ruby() {
	local each
	ruby=
	for each in "${RUBIES[@]}"; do
		if ruby_is "$each" "$@"; then
			ruby=$each
		fi
	done
	[ -n "$ruby" ]
}

needs_local_heaps() {
	find_ruby '>= 4.1.a' || skip "needs Ruby's development branch"
}

# A Ractor collects once more as it ends, which is after it has read its counters.
agrees_with_each_ractor() {
	expect_report --slurpfile own ractors.json '.processes[0] |
		.collections.missed == 0 and .dropped_events == 0 and (.lower_bounds | not) and
		.collections.count == .own.count and .gc_share == null and
		([.ractors[].collections] | add) == .collections.count and
		([.ractors[] | select(.id > 1) | [.id, .collections - 1, .major - 1, .global]] ==
			[$own[0][] | [.id, .total, .major, .globals]]) and
		(.ractors[2].collections > 3) and
		(.causes[] | select(.cause == "ractor_end").count) == 4'
}

@test "launched, each Ractor's counts equal its own GC.stat, and it has its own share" {
	needs_local_heaps
	run -0 pausewatch record -- "$ruby" "$WORKLOADS/ractors.rb"
	says "$output" "summed over the Ractors" "GC share"
	agrees_with_each_ractor
	expect report.json '.processes[0] | .elapsed_ms as $whole | .ractors[2] | .elapsed_ms < $whole and
		(.gc_share * .elapsed_ms / .paused_ms | near(1; 1e-9)) and .utilisation[0].minimum < 1'
}

@test "attached, so do those of Ractors that were there before and that come after" {
	needs_local_heaps
	needs_ptrace
	GLOBALS=3 start_waiting "$ruby" "$WORKLOADS/ractors.rb" wait
	attach -p "$target"
	go
	wait "$recorder"
	agrees_with_each_ractor
}

@test "a global collection has its Ractor and its cause, and holds up the others" {
	needs_local_heaps
	GLOBALS=3 pausewatch record -- "$ruby" "$WORKLOADS/ractors.rb" 2>summary
	agrees_with_each_ractor
	says "$(<summary)" "of them global" "wait for the slowest"
	expect report.json '.processes[0] | .by_kind.major.global.pauses.total_ms as $global |
		.stopped == null and (.ractors[0] | .held_ms - .paused_ms | near($global; 1e-6))'

	pausewatch record -- "$ruby" -W0 -e 'Ractor.new { Ractor.receive }; 100_000.times { Object.new }
		GC.start; GC.compact; 300_000.times { Ractor.make_shareable(Object.new) }' 2>summary
	[[ $(sqlite3 pausewatch.pause "SELECT group_concat(kind || cause || compacted, ' ')
		FROM collections WHERE scope = 2") == "2method0 2method1 2shared0"* ]]
}

@test "an attach finds Ractors that never rest, while the main one waits, and can be repeated" {
	needs_local_heaps
	needs_ptrace
	start_waiting "$ruby" -W0 -e '$stdout.sync = true; ready = Ractor::Port.new
		2.times { Ractor.new(ready) { |port| port << 1; loop { Object.new } } }
		2.times { ready.receive }; puts $$; sleep'
	for _ in 1 2; do
		attach -p "$target"
		eventually expect_report '[.processes[0].ractors[] | select(.collections > 2).id] == [2, 3]'
		kill -INT "$recorder"
		wait "$recorder"
		expect_report '.processes[0] | .collections.missed == 0 and .dropped_events == 0'
	done
	kill -0 "$target"
}

@test "the lines behind pauses that overlap add up to those pauses" {
	needs_local_heaps
	pausewatch record --lines -- "$ruby" "$WORKLOADS/ractors.rb" 2>summary
	[ "$(sqlite3 pausewatch.pause "SELECT (SELECT sum(weight_ns) FROM samples WHERE type = 6) =
		(SELECT sum(wall_ns) FROM pauses)")" = 1 ]
}

@test "bench counts the collections of every Ractor, and takes none from the wall time" {
	needs_local_heaps
	echo 'require "harness"; Warning[:experimental] = false
		run_benchmark(1) { Ractor.new { 3.times { GC.start(full_mark: false) } }.join }' >local.rb
	pausewatch bench --rounds 1 --warmup 0 --bench 2 -e "$ruby" local.rb >table
	says "$(<table)" "sums over the Ractors"
	expect pausewatch-bench.json '.runs[0].iterations | (.collections | all(. >= 4)) and
		(.pause_ms | all(. > 0)) and .time_without_gc_ms == null'
}

@test "if the agent cannot check Ruby's structs, the figures are lower bounds" {
	needs_local_heaps
	gcc -shared -fPIC -x c -o no_pipes.so - <<<'int pipe2(void) { return -1; }'
	run -0 pausewatch record -- env "LD_PRELOAD=$PWD/no_pipes.so" "$ruby" -W0 -e 'Ractor.new { GC.start }.join'
	says "$output" "could not find the Ractors"
	expect_report '.processes[0] | .lower_bounds and .collections.missed == null and .ractors == null'
}

@test "on Ruby 4.0 each Ractor has a row for the collections that it began" {
	find_ruby '>= 4.0' '< 4.1.a' || skip "needs Ruby 4.0"
	pausewatch record -- "$ruby" -W0 -e 'Ractor.new { 1 }.join
		print Ractor.new { GC.disable; 7.times { GC.start }; Ractor.current.inspect[/\d+/] }.value' >id 2>summary
	expect_report --argjson id "$(<id)" '.processes[0] | [.ractors[].id] == [1, 2, $id] and
		.ractors[1].collections == 0 and .ractors[2].major == 7 and .ractors[2].gc_share == null and
		.gc_share > 0 and .stopped == null and
		(([.ractors[].paused_ms] | add) - .pauses.total_ms | fabs) < 1e-6'
}

@test "a program without Ractors has no such rows" {
	for ruby in "${OUTER_RUBIES[@]}"; do
		pausewatch record -- "$ruby" -e 'GC.start; GC.compact' 2>summary
		expect_report '.processes[0] | .ractors == null and .gc_share > 0 and
			.by_kind.major.global == null and .by_kind.major.compacting.count == 1'
	done
}

@test "a collector without Ruby's counters, as MMTk is, is refused with the reason" {
	gcc -shared -fPIC -x c -o no_counters.so - <<<'unsigned long rb_gc_stat(unsigned long) { return 0; }'
	run -0 pausewatch record -- env "LD_PRELOAD=$PWD/no_counters.so" ruby -e 'GC.start; puts "ran"'
	says "$output" ran "modular garbage collector, such as MMTk"
}

@test "probes count every collection, and take in the wait for a Ractor that is slow to stop" {
	needs_local_heaps
	needs_bpf
	grep -q gc__enter "$("$ruby" -e 'print File.read("/proc/self/maps")[%r{/\S*libruby\S*}] || RbConfig.ruby')" ||
		skip "this Ruby has no probes"
	# Process.ppid then runs for a second without a safe point.
	gcc -shared -fPIC -x c -o slow.so - <<<'#include <sys/stat.h>
		#include <unistd.h>
		int getppid(void) { mkdir("inside", 0700); return sleep(1); }'
	start_waiting env "LD_PRELOAD=$PWD/slow.so" "$ruby" -W0 -e '$stdout.sync = true
		def now = Process.clock_gettime(Process::CLOCK_MONOTONIC, :float_millisecond)
		puts $$; gets; before = GC.count
		kept = Array.new(300_000) { Object.new }
		Ractor.new { Process.ppid; sleep }
		sleep 0.01 until File.exist?("inside")
		start = now; GC.start
		puts "[#{GC.count - before}, #{now - start}]"; exit!'
	attach --via probes -p "$target"
	go
	wait "$recorder"
	tail -1 out >own.json
	expect_report --slurpfile own own.json '.processes[0] | .collections.count == $own[0][0] and
		.gc_share == null and .mark.wall_ms > 0 and .mark.mean_wall_ms == null and
		(.by_kind.major.global | .count == 1 and 500 < .pauses.total_ms and .pauses.total_ms < $own[0][1])'
}
