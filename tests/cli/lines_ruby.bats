#!/usr/bin/env bats
# `record --lines` on CRuby, against programs whose shares are known.
# shellcheck disable=SC2154
load helpers

samples() {
	sqlite3 pausewatch.pause "SELECT coalesce(sum(count), 0) FROM samples WHERE ${1:-type != 6}"
}

# Runs a variant for so many seconds of CPU time. With a fourth argument it warms up and waits for `go`.
TRUTH='file, variant, seconds, wait = ARGV.dup
	ARGV.replace(["0", variant])
	$stdout = File.open(File::NULL, "w")
	load file
	def cpu = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID)
	if wait
		run(variant, 0.1) while cpu < 0.4
		STDOUT.syswrite("#{$$}\n")
		STDIN.gets
	end
	last = cpu + Float(seconds)
	run(variant, 0.1) while cpu < last'

# bats test_tags=long_in_target
@test "CPU time falls on truth.rb's lines as 60/30/10 in the interpreter" {
	for ruby in "${RUBIES[@]}"; do
		for variant in flat runtime; do
			echo "$ruby $variant"
			pausewatch record --rate 10000 -- "$ruby" -e "$TRUTH" "$WORKLOADS/truth.rb" $variant 1
			[ "$(samples)" -ge 3000 ]
			shares_hold truth.rb $variant 3 self
		done
	done
}

# shares_hold_under_each_jit VARIANT RATE RUBY...
# Sampling must not change the shares. It starts once the code is compiled, since a signal before then
# can leave one line slower on Ruby 3.3.
shares_hold_under_each_jit() {
	local variant=$1 rate=$2 ruby jit
	needs_ptrace
	for ruby in "${@:3}"; do
		for jit in $(jit_options "$ruby" | tail -n +2); do
			echo "$ruby $jit"
			start_waiting "$ruby" "$jit" -e "$TRUTH" "$WORKLOADS/truth.rb" "$variant" $((5000 / rate + 1)) wait
			attach --rate "$rate" -p "$target"
			go
			wait "$recorder"
			[ "$(samples)" -ge 3000 ]
			shares_hold truth.rb "$variant" 3 self
			says "$(<summary)" "Under a JIT"
		done
	done
}

# A sample sends flat back to the interpreter until it returns, so the next must wait: 1500 a second
# would move 3 to 4 points.
# bats test_tags=long_in_target
@test "CPU time falls on truth.rb's loops as 60/30/10 under each JIT" {
	shares_hold_under_each_jit flat 700 "${OUTER_RUBIES[@]}"
}

# bats test_tags=long_in_target
@test "CPU time falls on truth.rb's calls of C as 60/30/10 under each JIT" {
	shares_hold_under_each_jit runtime 2000 "${OUTER_RUBIES[@]}"
}

# Here the samples begin before the code is compiled.
# bats test_tags=long_in_target
@test "a plain launch under YJIT gives truth.rb's lines 60/30/10" {
	jit_options "${RUBIES[-1]}" | grep -q yjit || skip "needs a Ruby with YJIT"
	pausewatch record --rate 251 -- "${RUBIES[-1]}" --yjit -e "$TRUTH" "$WORKLOADS/truth.rb" flat 13 2>summary
	[ "$(samples)" -ge 3000 ]
	shares_hold truth.rb flat 3 self
}

@test "a JIT that the program turns on later is noticed" {
	"${RUBIES[-1]}" -e RubyVM::YJIT.enable 2>/dev/null || skip "needs a Ruby with YJIT"
	run -0 pausewatch record --lines -- "${RUBIES[-1]}" -e 'RubyVM::YJIT.enable; 30_000_000.times {}'
	says "$output" "Under a JIT"
}

@test "a Ractor's lines are sampled while the main one waits" {
	for ruby in "${RUBIES[@]}"; do
		pausewatch record --rate 1000 -- "$ruby" -W0 -e 'def spin(n) = n.times { |i| i }
			def light = spin(1_000_000)
			def heavy = spin(9_000_000)
			light; Ractor.new { heavy }.then { |r| r.respond_to?(:value) ? r.value : r.take }' 2>summary
		pausewatch annotate --format json >lines.json
		expect lines.json '[.lines[] | select(.file == "-e" and (.line == 2 or .line == 3))] | sort_by(.line) |
			length == 2 and .[1].total > 4 * .[0].total'
	done
}

@test "a method that takes a dead one's place in memory gets its own name" {
	pausewatch record --rate 2000 -- "${RUBIES[-1]}" -e '40.times do |n|
		Class.new { class_eval("def m#{n} = 300_000.times {}", "file#{n}.rb") }.new.send("m#{n}"); GC.start
		end' 2>summary
	[ "$(sqlite3 pausewatch.pause "SELECT count(DISTINCT name) FROM frames
		WHERE name = '#<Class>#m' || substr(file, 5, length(file) - 7)")" -eq 40 ]
}

@test "in the interpreter, a short method's time is on its line and not on its end" {
	pausewatch record --rate 10000 -- "${RUBIES[-1]}" "$WORKLOADS/truth.rb" 0.5 inline
	pausewatch annotate --format json >lines.json
	expect lines.json --argjson line "$(grep -n "share 60 inline" "$WORKLOADS/truth.rb" | cut -d: -f1)" \
		'.lines | max_by(.self).line == $line'
}

# bats test_tags=long_in_target
@test "GC time falls on garbage.rb's lines as 60/30/10, and adds up to the pauses" {
	for ruby in "${OUTER_RUBIES[@]}"; do
		jit=$(jit_options "$ruby" | tail -1)
		pausewatch record --lines -- "$ruby" "$jit" "$WORKLOADS/garbage.rb" 40000 2>summary
		[ "$jit" = -W1 ] || says "$(<summary)" "Under a JIT"
		# Wall time would count the moments at which other tests have the processor.
		sqlite3 pausewatch.pause "SELECT abs(1 - (SELECT sum(weight_ns) FROM samples WHERE type = 6) * 1.0 /
			sum(wall_ns)) < 0.02 FROM pauses" | grep -x 1
		sqlite3 pausewatch.pause "UPDATE recording SET checksum = NULL; CREATE INDEX by_time ON pauses (start_ns);
			UPDATE samples SET weight_ns = coalesce((SELECT cpu_ns FROM pauses WHERE start_ns = samples.start_ns), 0)
			WHERE type = 6"
		shares_hold garbage.rb garbage 3 self --by gc
	done
}

@test "attached, every thread is sampled, new ones too, and a blocked one is not" {
	needs_ptrace
	start_waiting "${RUBIES[-1]}" -e '$stdout.sync = true; spin = -> { 5_000_000.times {} }
		idle = Thread.new { sleep }; old = Thread.new { gets; spin.(); Thread.current.native_thread_id }
		sleep 0.1; puts $$; old.join; new = Thread.new { sleep 0.01; spin.() }
		sleep 0.001 until (id = new.native_thread_id); new.join; puts "#{idle.native_thread_id} #{old.value} #{id}"'
	attach --rate 1000 -p "$target"
	go
	wait "$recorder"
	read -r idle old new < <(tail -1 out)
	[ "$(samples "thread = $idle AND type = 0")" -eq 0 ]
	[ "$(samples "thread IN ($old, $new) AND type = 0")" -gt 40 ]
}

@test "after a detach the sampler's descriptors are closed" {
	needs_ptrace
	start_waiting ruby -e '$stdout.sync = true; puts $$; loop {}'
	pausewatch record --lines --duration 0.2 -p "$target"
	[ "$(samples)" -gt 0 ]
	eventually sh -c "! ls -l /proc/$target/fd | grep perf_event"
}

@test "fork, exec, system and the program's own SIGPROF all survive" {
	run -0 --separate-stderr pausewatch record --rate 5000 -- ruby -e '
		spin = -> { 2_000_000.times {} }
		got = 0; trap(:PROF) { got += 1 }; spin.(); Process.kill(:PROF, $$); spin.()
		trap(:PROF, "SYSTEM_DEFAULT"); spin.()
		Process.wait(fork(&spin)); system("true") or abort
		trap(:URG, "SYSTEM_DEFAULT"); spin.()
		exec "sh", "-c", "echo #{got} #{$?.success?}"'
	[ "$output" = "1 true" ]
	[ "$(samples "process = 2")" -gt 0 ]
}

@test "as an ordinary user it samples, and by timers where perf events are not to be had" {
	needs_root
	pausewatch record --lines -- setpriv --reuid 65534 --regid 65534 --clear-groups ruby -C / -e '9_000_000.times {}'
	[ "$(samples)" -gt 10 ]
	ASAN_OPTIONS=detect_leaks=0 run -0 pausewatch record --lines -- strace -f -o /dev/null -e trace=perf_event_open \
		-e inject=perf_event_open:error=EACCES ruby -e '9_000_000.times {}'
	says "$output" "timers took samples"
	[ "$(samples "type = 0")" -gt 10 ]
}

# bats test_tags=long_in_target
@test "at the reduced rate of a long run, shares stay true and their error grows" {
	cat >halves.rb <<-'RUBY'
		def cpu = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID)
		def early(last) = (100_000.times { nil } while cpu < last)
		def late(last) = (100_000.times { nil } while cpu < last)
		early(cpu + 1)
		late(cpu + 3)
	RUBY
	local no_events=(strace -f -o /dev/null -e trace=perf_event_open -e inject=perf_event_open:error=EACCES)
	for wrapper in env "${no_events[*]}"; do
		# shellcheck disable=SC2086
		ASAN_OPTIONS=detect_leaks=0 run -0 pausewatch record --lines -- \
			env PAUSEWATCH_FULL_RATE_SAMPLES=120 $wrapper ruby --disable-gems halves.rb
		says "$output" "scaled up where the rate was reduced"
		[ "$(samples "type != 6")" -gt $((2 * $(sqlite3 pausewatch.pause "SELECT sum(count - skipped)
			FROM weighted_samples WHERE weight_type = 0"))) ]
		pausewatch annotate -f json | jq -e '.samples as $all | .lines[] | select(.line == 3) |
			(.self / $all) as $share | debug | ($share - 3 / 4 | fabs) < 0.05 and
			.self_share_error > 1.3 * 1.96 * ($share * (1 - $share) / $all | sqrt)'
	done
}

@test "threads, fibers, eval, overflow and compaction leave the program sound and the walks whole" {
	for ruby in "${RUBIES[@]}"; do
		pausewatch record --rate 10000 -- "$ruby" "$(jit_options "$ruby" | tail -1)" "$WORKLOADS/hostile.rb" 1 >out 2>summary
		echo "$ruby: $(<summary)" # shown only on failure
		[ "$(<out)" = sound ]
		[ "$(samples "type = 4")" -lt $(($(samples) / 20)) ]
		[ "$(samples "type = 1")" -gt 0 ]
	done
}
