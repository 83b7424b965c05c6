#!/usr/bin/env bats
# `record -p` by agent.
# shellcheck disable=SC2154
load helpers

setup_file() {
	needs_ptrace
}

WAIT='$stdout.sync = true; puts $$; $stdin.gets'

# The workload's account is of its block, which is all that it does after the attach.
agrees_with_block() {
	tail -1 out >own.json
	expect_report --slurpfile own own.json '$own[0].block as $ruby | .processes[0] |
		(.collections | .minor == $ruby.minor and .major == $ruby.major and .missed == 0)'
}

count_growth() {
	echo "$(find "/proc/$target/fd" -mindepth 1 | wc -l) $(grep -c pausewatch_ruby "/proc/$target/maps")" \
		"$(grep -c pausewatch-stub "/proc/$target/maps")"
}

@test "on a process blocked in a read, counts equal Ruby's and CPU time is within 3%" {
	for ruby in "${RUBIES[@]}"; do
		start_waiting "$ruby" "$WORKLOADS/symbols.rb" 100 --wait
		attach -p "$target"
		go
		wait "$recorder" "$target"
		agrees_with_block

		start_waiting "$ruby" "$WORKLOADS/churn.rb" 6 --wait
		attach -p "$target"
		go
		wait "$recorder" "$target"
		agrees_with_block
		expect report.json --slurpfile own own.json '.processes[0].pauses.cpu_ms | near($own[0].block.total_ms; 0.03)'
	done
	jq -r '.total | "Mark total:         \(.mark.wall_ms | round) ms\nSweep total:        \(.sweep.wall_ms | round) ms",
		"Mark + sweep total: \(.mark.wall_ms + .sweep.wall_ms | round) ms"' report.json | diff - <(tail -3 summary)
}

@test "a worker thread's collections are seen while the main thread sleeps" {
	for ruby in "${RUBIES[@]}"; do
		start_waiting "$ruby" -e "40.times { Thread.new { sleep } }
			Thread.new { $WAIT; 5.times { GC.start }; exit! }; sleep"
		attach -p "$target"
		go
		wait "$recorder"
		expect_report '.processes[0].collections | .major == 5 and .missed == 0'
	done
}

@test "a process that sleeps throughout gets no agent, and its sleep is not cut short" {
	for ruby in "${RUBIES[@]}"; do
		start_waiting "$ruby" -e '$stdout.sync = true; t = Time.now; puts $$; sleep 1.5
			p Time.now - t >= 1.5, File.read("/proc/self/maps").include?("pausewatch-ring")'
		sleep 0.1
		run -0 pausewatch record --duration 0.1 -p "$target"
		says "$output" "Ready!" "ran no Ruby code" "Mark total: 0 ms"
		wait "$target"
		[ "$(tail -2 out | xargs)" = "true false" ]
	done
}

@test "Ctrl-C gives the summary, and after it or a kill the hooks come out" {
	start_waiting ruby -e '$stdout.sync = true; puts $$; loop { "x" * 100 }'
	for signal in INT KILL; do
		attach --live -p "$target"
		eventually grep -E "[1-9][0-9,]* collections +GC +[0-9.]+% +longest pause .* heap .*iB" summary
		grep -q pausewatch-ring "/proc/$target/maps"
		kill -"$signal" "$recorder"
		reap "$recorder"
		eventually sh -c "! grep pausewatch-ring /proc/$target/maps"
		[ $signal = KILL ] || says "$status $(<summary)" "0 " "GC took"
	done
	if ruby_is ruby '< 3.3'; then
		says "$(head -1 summary)" "allocation is slower"
	fi
}

@test "a busy, threaded, forking program stays sound and does not grow over repeated attaches" {
	for ruby in "${RUBIES[@]}"; do
		rm -f stop
		start_waiting "$ruby" "$(jit_options "$ruby" | tail -1)" "$WORKLOADS/checked.rb"
		for _ in $(seq 6); do
			pausewatch record --children --duration 0.02 -p "$target" 2>summary
		done
		touch stop
		wait "$target"
		[ "$(tail -1 out)" = sound ]
	done

	start_waiting ruby -e '$stdout.sync = true; puts $$; loop { "x" * 100 }'
	pausewatch record --duration 0.02 -p "$target" 2>summary
	before=$(count_growth)
	for _ in $(seq 20); do
		pausewatch record --duration 0.001 -p "$target" 2>summary
	done
	[ "$(count_growth)" = "$before" ]
}

# kill_at_each_step PROGRAM: the recorder is killed before its first ptrace call, its second, and so on.
kill_at_each_step() {
	for step in $(seq 200); do
		start_waiting "${RUBIES[-1]}" --disable-gems -e "$1"
		ASAN_OPTIONS=detect_leaks=0 run strace -o /dev/null -e trace=ptrace \
			-e "inject=ptrace:signal=KILL:when=$step" pausewatch record --duration 0.001 -p "$target"
		go
		wait "$target"
		[ "$(tail -1 out)" = sound ]
		[ "$status" -eq 137 ] || break
	done
	[ "$status" -eq 0 ] && [ "$step" -gt 30 ]
}

# bats test_tags=long_in_target
@test "a kill at any step of the attach leaves a computing thread its registers and signal mask" {
	kill_at_each_step '$stdout.sync = true; mask = -> { File.read("/proc/self/status")[/SigBlk.*/] }
		work = -> { (1..50_000).sum { |i| Math.sin(i) * 1.5 } }; expected = [work.(), mask.()]; puts $$
		([work.(), mask.()] == expected or abort) until $stdin.read_nonblock(1, exception: false) == "\n"
		def deep = deep
		begin; deep; rescue SystemStackError; puts "sound"; end'
}

# bats test_tags=long_in_target
@test "a kill at any step of the attach does not fail a blocked read" {
	kill_at_each_step '$stdout.sync = true; puts $$; puts "sound" if $stdin.sysread(1) == "\n"'
}

@test "--children takes a server's workers, present and future; several -p work too" {
	start_waiting ruby -e "r, w = IO.pipe; 2.times { fork { r.read(1); 3.times { GC.start } } }; spawn('sleep', '1')
		$WAIT; w.write('xx'); fork { 3.times { GC.start } }; Process.waitall"
	attach --children -p "$target"
	go
	wait "$recorder"
	expect_report '.processes | map(.collections.major) | sort == [0, 3, 3, 3]'

	start_waiting ruby -e "$WAIT; Process.wait(fork { GC.start })"
	first=$target
	mv input first
	start_waiting ruby -e "$WAIT"
	attach -p "$first" -p "$target"
	go
	echo >first
	wait "$recorder"
	expect_report --argjson pids "[$first, $target]" '(.processes | map(.pid) | sort) == ($pids | sort)'
}

@test "a child that ends before it can load the agent does not fail the attach" {
	echo 'void Init_spin(void) { __builtin_puts("spinning"); for (;;); }' | cc -shared -fPIC -o spin.so -xc -
	start_waiting stdbuf -oL ruby -e 'fork { require "./spin.so" }; $stdin.gets; GC.start'
	background pausewatch record --children -p "$target" 2>summary
	recorder=$!
	eventually grep "waiting for a long call into C" summary || { pkill -9 -P "$target" && false; }
	pkill -9 -P "$target"
	eventually grep -E '^Ready!|cannot' summary
	go
	wait "$recorder"
	expect_report '.processes | map(.collections.major) == [1]'
}

@test "it reaches another user's process in other namespaces, where our files are not visible" {
	needs_root
	needs_namespaces
	start_waiting unshare --mount --pid --net --fork --kill-child --mount-proc sh -c '
		mount -t tmpfs none "$1"; mount -t tmpfs none /var/tmp; cd /
		exec setpriv --reuid 65534 --regid 65534 --clear-groups ruby -e "$2"' - "$BUILD" "$WAIT; 4.times { GC.start }"
	inner=$(pgrep -P "$target")
	attach -p "$inner"
	go
	wait "$recorder"
	expect_report --argjson pid "$inner" '.processes[0] | .pid == $pid and .collections.major == 4'
}

@test "where the agent cannot load, it says why and the process goes on" {
	needs_namespaces
	start_waiting unshare --mount sh -c 'mount -t tmpfs none /proc; exec ruby -e "$1"' - \
		'$stdout.sync = true; puts $$; nil until File.exist?("stop"); puts "sound"'
	run -1 pausewatch record -p "$target"
	says "$output" "could not load the agent" "/proc"
	touch stop
	wait "$target"
	[ "$(tail -1 out)" = sound ]
}

@test "each refusal names its cause and the way out" {
	run -1 pausewatch record -p 4194304
	says "$output" "No such process" pgrep
	background sleep 60
	run -1 pausewatch record -p $!
	says "$output" "not a supported runtime"

	gcc -rdynamic -x c -o old - <<<'const int ruby_api_version[3] = { 2, 7 }; const char ruby_version[32] = "2.7.8";
		int pause(void); int main(void) { pause(); }'
	background ./old
	run -1 pausewatch record -p $!
	says "$output" "Ruby 2.7.8 is too old"

	start_waiting ruby -e "$WAIT"
	kill -STOP "$target"
	run -1 pausewatch record -p "$target"
	says "$output" "is stopped" "kill -CONT"
	kill -CONT "$target"
	background strace -o /dev/null -p "$target"
	eventually grep 'TracerPid:.[1-9]' "/proc/$target/status"
	run -1 pausewatch record --via agent -p "$target"
	says "$output" "process $!, a debugger"
	[ ! -e pausewatch.pause ]
}

@test "without the right to ptrace, it says who has" {
	needs_root
	start_waiting setpriv --reuid 65534 --regid 65534 --clear-groups ruby -C / -e "$WAIT"
	run -1 setpriv --bounding-set -sys_ptrace pausewatch record --via agent -p "$target"
	says "$output" CAP_SYS_PTRACE --cap-add
}
