#!/usr/bin/env bats
# The Ruby agent is a guest: what belongs to the program stays the program's.
# shellcheck disable=SC2154
load helpers

build_go_library() {
	GOCACHE=${GOCACHE:-$BUILD/go-cache} command go build -buildmode=c-shared -o libwork.so "$WORKLOADS/work.go"
}

# The program's own trace point raises in whatever method we call, as a Thread#raise might.
@test "no Ruby method is called on the program's threads after its start" {
	needs_ptrace
	cat >watch.rb <<-'EOF'
		$stdout.sync = true
		main, foreign = Thread.current, []
		TracePoint.new(:call, :c_call) do |call|
			foreign << call.method_id if Thread.current == main && %i[enabled? total_time count key? enable].include?(call.method_id)
		end.then { |trace| trace.enable(target_thread: main) }
		foreign.clear
		at_exit { p foreign }
		puts $$
		$stdin.gets
		work = -> { 100_000.times { Object.new } }
		Process.wait(fork(&work))
		work.call
	EOF
	for ruby in "${RUBIES[@]}"; do
		echo | pausewatch record --lines -- "$ruby" watch.rb >out 2>summary
		[ "$(tail -2 out | xargs)" = "[] []" ]
		start_waiting "$ruby" watch.rb
		attach --lines --children -p "$target"
		go
		wait "$recorder" "$target"
		[ "$(tail -2 out | xargs)" = "[] []" ]
	done
}

# bats test_tags=long_in_target
@test "no exception or kill is lost while the recorder attaches again and again" {
	needs_ptrace
	for ruby in "${RUBIES[0]}" "${RUBIES[-1]}"; do
		background "$ruby" "$WORKLOADS/interrupts.rb" 60 30 100 >out
		target=$! attaches=0
		until [ -s out ]; do
			pausewatch record --lines --duration 0.01 -p "$target" 2>summary && attaches=$((attaches + 1))
		done
		wait "$target"
		[ "$(<out)" = "lost 0 timeouts and 0 kills" ]
		[ "$attaches" -gt 0 ]
	done
}

# bats test_tags=long_in_target
@test "a Ruby with a Go library lives through attaches, and a note says why it is not sampled" {
	needs_ptrace
	build_go_library
	start_waiting ruby "$WORKLOADS/calls_go.rb" ./libwork.so
	for _ in $(seq 10); do
		pausewatch record --duration 0.01 -p "$target" 2>summary
		pausewatch record --lines --duration 0.05 -p "$target" 2>summary
	done
	says "$(<summary)" "CPU time was not sampled" "written in Go"
	touch stop
	wait "$target"
	[ "$(tail -1 out)" = sound ]

	run -0 pausewatch record --lines -- ruby -e 'Thread.new { sleep 0.5; File.write("stop", "") }
		File.delete("stop"); load ARGV.shift' "$WORKLOADS/calls_go.rb" ./libwork.so
	says "$output" sound "CPU sampling stopped partway" "written in Go"
}

@test "a program's SIGURG handler keeps its signal, and samples come by another" {
	needs_ptrace
	start_waiting ruby -e '$stdout.sync = true; got = 0; trap(:URG) { got += 1 }; puts $$; gets
		5.times { Process.kill(:URG, $$); 3_000_000.times {} }; p got'
	attach --rate 1000 -p "$target"
	go
	wait "$recorder" "$target"
	[ "$(tail -1 out)" = 5 ]
	[ "$(sqlite3 pausewatch.pause "SELECT sum(count) FROM samples WHERE type = 0")" -gt 20 ]
}

@test "a program that takes the signal later gets at most one stray, and is sampled on" {
	run -0 --separate-stderr pausewatch record --rate 1000 -- ruby -e 'got = 0; trap(:URG) { got += 1 }
		5_000_000.times {}; GC.start
		def later = 10_000_000.times {}
		later; p got <= 1'
	[ "$output" = true ]
	says "$stderr" "took over the signal" "Object#later"
}

@test "a stopped recorder pins a bounded amount, and counts the processes that it lost" {
	needs_root
	cat >forker.rb <<-'EOF'
		require "socket"
		Process.kill("STOP", Process.ppid)
		IO.popen(["sh", "-c", "read line; kill -CONT #{Process.ppid}"], "w", unsetenv_others: true) do
			Process.setrlimit(:NOFILE, 256)
			Process::Sys.setuid(65534) # Root may have any number of descriptors in flight.
			400.times { Process.wait(fork { [1].each {}; exit!(0) }) }
			ours, theirs = UNIXSocket.pair
			ours.send_io($stdout)
			theirs.recv_io.syswrite("passed\n")
		end
	EOF
	run -0 --separate-stderr pausewatch record -- ruby forker.rb
	[ "$output" = passed ]
	expect_report '(.processes | length) as $recorded | $recorded <= 130 and
		([.notes[] | capture("(?<n>[0-9]+) more processes were not").n | tonumber][0] + 10 + $recorded == 401)'
}

@test "the end of a worker that left by exit! while the recorder was stopped is unknown" {
	pausewatch record -- ruby -e 'Process.kill(:STOP, Process.ppid)
		3.times { Process.wait(fork { GC.start; exit!(0) }) }
		sleep 0.5; Process.kill(:CONT, Process.ppid)' 2>summary
	expect_report '.processes[1:] | length == 3 and all(.elapsed_ms == null and .collections.major == 1)'
}

@test "a new thread does not make the sampler list all the others" {
	for ruby in "${RUBIES[0]}" "${RUBIES[-1]}"; do
		ASAN_OPTIONS=detect_leaks=0 pausewatch record --lines -- strace -f --seccomp-bpf -o calls -e trace=openat \
			"$ruby" -e 'Array.new(300) { Thread.new { sleep } }; 1000.times { Thread.new {}.join }' 2>summary
		[ "$(grep -c /proc/self/task calls)" -lt 100 ]
	done
}
