#!/usr/bin/env bats
# `bench` on real Rubies. Assertions are about counts and planted changes, never about speed.
# shellcheck disable=SC2154
load helpers

# script NAME BODY: a benchmark that uses the harness.
script() {
	printf 'require "harness"\n%s\n' "$2" >"$1"
}

quick_bench() {
	pausewatch bench --rounds 2 --warmup 1 --bench 2 "$@"
}

# bats test_tags=long_in_target
@test "a planted change in the cost of a minor collection is found" {
	# With few slots free, Ruby 3.4 would make every fourth collection a major one.
	RUBY_GC_HEAP_FREE_SLOTS_MIN_RATIO=0.001 pausewatch bench --rounds 6 --warmup 0 --bench 2 --clock cpu --metric mark_per_minor,mark_per_major \
		--format json -e "many::ROOTS=60000 ${RUBIES[-1]}" -e "few::ROOTS=1000 ${RUBIES[-1]}" \
		"$WORKLOADS/roots.rb" >table.json
	expect table.json '.format == 1 and (.comparisons[0] | .benchmark == "roots" and .baseline == "many" and
		.candidate == "few" and .metric == "mark_per_minor" and .unit == "ms" and .verdict == "better" and
		1 < .low and .low < .ratio and .ratio < .high and .p <= .p_adjusted) and
		(.comparisons[1] | .ratio == null and .verdict == null)'
}

@test "each iteration's counts are the program's, and the harness allocates nothing" {
	script counted.rb 'n = 0; 4.times { GC.start }
		run_benchmark(5, any: 1) { n += 1; GC.start if n == 3; GC.start(full_mark: false) }'
	script empty.rb 'run_benchmark(5) {}'
	for ruby in "${RUBIES[@]}"; do
		pausewatch bench --rounds 1 --warmup 1 --bench 3 --metric allocated_bytes -e "$ruby" counted.rb empty.rb
		expect pausewatch-bench.json '(.runs[0] | .warmup == 1 and .iterations.majors == [0, 0, 1, 0] and
			.iterations.minors == [1, 1, 1, 1] and (.collections.mark_ms | length == 5 and all(. > 0)) and
			.peak_rss_bytes >= .iterations.rss_bytes[0] and .pools[0].live_slots > 0) and
			(.runs[1].iterations | .allocations == [0, 0, 0, 0] and (.allocated_bytes // [0] | all(. == 0)))'
	done
}

@test "the objects that a collection marks are a metric" {
	script live.rb 'keep = Array.new(ENV["LIVE"].to_i) { Object.new }; run_benchmark(1) { GC.start }'
	quick_bench --metric marked_per_major,major_mark_per_object --format json \
		-e "few::LIVE=0 ruby" -e "many::LIVE=100000 ruby" live.rb >table.json
	expect table.json '(.comparisons[0] | .candidate_mean - .baseline_mean | near(100000; 0.01)) and
		(.comparisons[1] | .unit == "ns" and .baseline_mean > 1)'
}

@test "a collection that spans iterations counts once, where it began" {
	script lazy.rb 'junk = Array.new(300_000) { Object.new }; GC.start; junk.clear; n = 0
		run_benchmark(1) { (n += 1) == 1 ? GC.start(immediate_sweep: false) : 50_000.times { Object.new } }'
	pausewatch bench --rounds 1 --warmup 0 --bench 3 lazy.rb
	expect pausewatch-bench.json '.runs[0] | .iterations.collections == [1, 0, 0] and
		.collections.iteration == [0] and .iterations.sweep_ms[2] > 0 and
		.collections.sweep_ms[0] >= (.iterations.sweep_ms | add) - 1e-5'
}

@test "sides take turns on one core in a seeded order, and a waiting side is stopped" {
	script turns.rb 'File.write("#{ENV["S"]}.pid", $$)
		run_benchmark(1) do
			other = File.read("/proc/#{File.read("#{ENV["O"]}.pid")}/status") rescue "State: gone"
			sleep 0.06
			File.write("turns", "#{ENV["S"]} #{File.read("/proc/self/status")[/Cpus_allowed_list:\s*(.*)/, 1]}\n", mode: "a")
			File.write("states", File.read("/proc/#{File.read("#{ENV["O"]}.pid")}/status")[/State:\s*(.)/, 1], mode: "a") if other.size > 20
		end'
	sides=(--rounds 1 --warmup 0 --bench 8 --seed 7 -e 'a::S=a O=b ruby' -e 'b::S=b O=a ruby' turns.rb)
	pausewatch bench "${sides[@]}"
	order=$(cut -c1 turns | tr -d '\n')
	[[ $order =~ ^(ab|ba){8}$ && ! $order =~ ^(ab){8}$ && ! $order =~ ^(ba){8}$ ]]
	[[ $(cut -c3- turns | sort -u) =~ ^[0-9]+$ ]]
	[[ $(<states) =~ ^T+$ ]]
	expect pausewatch-bench.json '.setting.seed == 7 and .setting.machine.cores > 0'

	rm turns
	pausewatch bench --no-pin "${sides[@]}"
	[ "$(cut -c1 turns | tr -d '\n')" = "$order" ]
	[ "$(cut -c3- turns | sort -u)" = "$(sed -n 's/Cpus_allowed_list:\s*//p' /proc/self/status)" ]

	rm turns states
	pausewatch bench --serial "${sides[@]}"
	[[ $(cut -c1 turns | tr -d '\n') =~ ^(a{8}b{8}|b{8}a{8})$ && ! -e states ]]
}

@test "the harness has ruby-bench's functions and habits" {
	mkdir -p "my bench"
	touch "my bench/Gemfile"
	script "my bench/benchmark.rb" 'Dir.chdir(__dir__)
		use_gemfile(extra_setup_cmd: "echo $WORDS > set-up")
		raise "seed" unless rand == Random.new(1337).rand
		raise "compact" unless GC.auto_compact
		raise "shareable" unless make_shareable([1], copy: true) == [1]
		raise "bundler" unless defined?(Bundler)
		raise "path" unless File.identical?(`ruby -e "print RbConfig.ruby"`, RbConfig.ruby)
		run_benchmark(1) {}'
	run -0 quick_bench --details -e "x::WORDS='two words' RUBY_GC_AUTO_COMPACT=1 ${RUBIES[-1]}" "my bench"
	says "$output" "my bench: x, 2 rounds" "Heap utilisation"
	[ "$(<"my bench/set-up")" = "two words" ]
}

@test "a script without run_benchmark, or any program, is measured whole, less its set-up" {
	touch Gemfile
	script whole.rb 'use_gemfile(extra_setup_cmd: "ruby -e 50.times{GC.start}"); 3.times { GC.start }'
	pausewatch bench --rounds 1 whole.rb
	expect pausewatch-bench.json '.runs[0] | .whole_process and (.iterations.majors[0] | . >= 3 and . < 20)'

	pausewatch bench --rounds 5 --format json -e 'a::sleep 0.01' -e 'b::sleep 0.3' >table.json
	expect table.json '.comparisons | map(.metric) == ["time"] and .[0].verdict == "worse"'
}

@test "on JRuby, and with --no-gc, what is not measured is left out" {
	script plain.rb 'run_benchmark(1) { 1000.times { Object.new } }'
	pausewatch bench --rounds 1 --warmup 0 --bench 2 --format json -e 'jruby --dev --disable-gems' plain.rb >table.json
	expect table.json '.measurements | (.[0] | .metric == "time" and .mean > 0) and all(.metric | test("mark|sweep") | not)'
	quick_bench --no-gc --format json -e a::ruby -e b::ruby plain.rb >table.json
	expect table.json '.comparisons | map(.metric) == ["time", "allocations", "peak_rss"]'
}

@test "the table fits 100 columns, has a geometric mean, and compare prints the same" {
	script one.rb 'run_benchmark(1) { 30_000.times { Object.new } }'
	cp one.rb two.rb
	quick_bench --details -o saved.json -e 'a very long name for a side::ruby' -e 'another|long name::ruby' one.rb two.rb >table
	says "$(<table)" "geometric mean" "mark ms/minor" "mark ms/major n/a n/a" "peak RSS" inconclusive hides
	[ "$(wc -L <table)" -le 100 ]
	pausewatch compare --details saved.json | diff - table
	says "$(pausewatch compare --format markdown saved.json)" '| another\|' '|---:|'
	[ "$(pausewatch compare --format csv --metric time saved.json 2>/dev/null | wc -l)" -eq 4 ]
}

@test "drift after warm-up, and hook cost on one side only, are warned of" {
	script drifting.rb 'n = 0; run_benchmark(1) { sleep((n += 1) > 2 ? 0.1 : 0.002) }'
	run -0 pausewatch bench --rounds 2 --warmup 0 --bench 4 -e a::ruby -e "b::${RUBIES[-1]}" drifting.rb
	says "$output" "still drifting"
	if ruby_is ruby '< 3.3' && ruby_is "${RUBIES[-1]}" '>= 3.3'; then
		says "$output" "a is slowed by GC hooks" --no-gc
	fi
}

@test "a benchmark that fails or hangs is reported, the others go on, and no child outlives us" {
	script fails.rb 'run_benchmark(1) { raise "planted fault" }'
	script hangs.rb 'File.write("daemon", fork { Process.setsid; sleep }); warn "last words"; sleep'
	script works.rb 'run_benchmark(1) {}'
	run -1 quick_bench --timeout 3 fails.rb hangs.rb works.rb
	started+=("$(<daemon)")
	says "$output" "planted fault" "timed out" "last words" "works: ruby, 2 rounds"
	is_gone "$(<daemon)"
}

@test "Ctrl-C keeps the complete rounds, and kill -9 leaves no process behind" {
	script slow.rb 'File.write("pids", "#{$$} #{spawn("sleep", "600")} ", mode: "a"); run_benchmark(1) { sleep 0.05 }'
	for signal in INT KILL; do
		rm -f pausewatch-bench.json pids
		background pausewatch bench --rounds 1000 --warmup 0 --bench 2 -e a::ruby -e b::ruby slow.rb >table
		eventually jq -e '.runs | length >= 4' pausewatch-bench.json
		sleep 0.2
		kill -"$signal" $!
		reap $!
		[ "$status" -eq $((128 + $(kill -l "$signal"))) ]
		read -ra children <pids || true
		for pid in "${children[@]}"; do
			eventually is_gone "$pid"
		done
		says "$(pausewatch compare)" "a against b"
	done
}

@test "--budget chooses the number of rounds" {
	pausewatch bench --budget 2s -e 'sleep 0.2'
	expect pausewatch-bench.json '.runs | length >= 1 and length <= 10'
}

@test "--fail-if-worse fails past its threshold, and when it cannot tell" {
	script objects.rb 'n = Integer(ENV["N"]); run_benchmark(1) { n.times { Object.new } }'
	run -1 quick_bench --fail-if-worse allocations:10 -e 'a::N=1000 ruby' -e 'b::N=1200 ruby' objects.rb
	says "$output" "allocations of b on objects is worse by at least 20.0%"
	run -0 pausewatch compare --fail-if-worse allocations:25
	run -1 pausewatch compare --fail-if-worse mark_per_major:25
	says "$output" "cannot check"
}

@test "collections that were only put off give no verdict, and no ratio is infinite" {
	script garbage.rb 'run_benchmark(1) { 50_000.times { Object.new } }'
	slots='RUBY_GC_HEAP_INIT_SLOTS=1000000 RUBY_GC_HEAP_0_INIT_SLOTS=1000000'
	run -0 pausewatch bench --rounds 5 --warmup 0 --bench 8 -e "a::${RUBIES[-1]}" -e "b::$slots ${RUBIES[-1]}" garbage.rb
	expect pausewatch-bench.json '.runs | all((.iterations.collections | add > 0) == (.side == "a"))'
	says "$output" "too few GCs" "against 0 minor" "with --bench"
	run -1 grep -w inf <<<"$output"
	pausewatch compare --format json >table.json
	expect table.json '.comparisons | map(select(.metric | test("^(mark|sweep|collections)_per_iteration|longest"))) |
		length == 4 and all(.verdict == null and .remark == "too few collections")'
}

@test "a count that is the same in every round is said to have repeated exactly" {
	script minors.rb 'n = Integer(ENV["N"]); run_benchmark(1) { n.times { GC.start(full_mark: false) } }'
	sides=(--warmup 0 --bench 1 -e 'a::N=50 ruby --disable-gems' -e 'b::N=4 ruby --disable-gems' minors.rb)
	run -0 pausewatch bench --rounds 2 --metric collections_per_iteration "${sides[@]}"
	says "$output" "12.50..12.50 0.125 exact repeat 3" "repeated exactly"
	[[ $output != *inconclusive* && $output != *92* ]]
	run -0 pausewatch bench --rounds 3 --metric collections_per_iteration "${sides[@]}"
	says "$output" "12.50..12.50 0.031 better" "repeated exactly"
}

@test "wall time far above CPU time is warned of, and the longest pause follows the clock" {
	script waits.rb 'run_benchmark(1) { GC.start; sleep 0.1 }'
	run -0 quick_bench -e 'ruby --disable-gems' waits.rb
	says "$output" "times CPU time" "--clock cpu"
	for clock in wall cpu; do
		pausewatch compare --clock $clock --format json --metric longest_pause,pause_per_major >$clock.json
		expect $clock.json '.measurements | .[1].mean as $longest | .[0].mean | near($longest; 1e-6)'
	done
}

@test "a Ruby that cannot load the agent, such as miniruby, is said to have no GC figures" {
	echo 'def require(name) = name.end_with?(".so") ? raise(LoadError, "no extensions here") : super' >mini.rb
	script plain.rb 'run_benchmark(1) { GC.start }'
	run -0 quick_bench -e full::ruby -e 'mini::ruby -r./mini' plain.rb
	says "$output" "GC figures are left out for mini" "no extensions here"
	[[ $output != *"left out for full"* && $output != *"mark ms"* ]]
	run -0 quick_bench --no-gc -e full::ruby -e 'mini::ruby -r./mini' plain.rb
	[[ $output != *"left out"* ]]
}

@test "a JVM that was stopped for much longer than its pauses gets a note" {
	javac -d . "$WORKLOADS/SlowSafepoint.java"
	run -0 pausewatch bench --rounds 1 -e 'slow::java -Xbatch -Xmx128m -Xmn24m -XX:+UseParallelGC -cp . SlowSafepoint'
	says "$output" "pause ms/iter" "safepoints that are not for GC, are left out for slow"
	expect pausewatch-bench.json '.runs[0].iterations | has("pause_ms") and (has("pause_cpu_ms") | not)'
}

@test "a side's name may hold an apostrophe, and its command a double colon" {
	pausewatch bench --rounds 1 -e "Bob's::true" -e "ruby -e 'Float::NAN'" -e "ruby -e'Float::MAX'"
	expect pausewatch-bench.json --arg name "Bob's" '.sides | .[0] == { name: $name, command: "true" } and
		(.[1:] | all(.name == .command))'
}

@test "bad sides, benchmarks and paths are refused before anything runs" {
	run -2 pausewatch bench -e 'a::ruby | cat'
	run -2 pausewatch bench -e 'a::echo "open'
	run -2 pausewatch bench -e 'a::X=1'
	run -2 pausewatch bench -e a::true -e a::true
	run -2 pausewatch bench -e a::true --metric speed
	says "$output" mark_per_minor
	run -1 pausewatch bench missing.rb
	run -1 pausewatch bench -o missing/x.json -e 'touch ran'
	[ ! -e ran ]
	run -1 pausewatch bench -e a::no-such-program
	says "$output" "cannot run no-such-program"
}
