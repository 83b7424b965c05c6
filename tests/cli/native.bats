#!/usr/bin/env bats
# record --native, on an extension whose marking and freeing have a known profile.
# shellcheck disable=SC2154,SC2016
load helpers

MINORS='require "./slow_marking"; Integer(ARGV[0]).times { make_garbage; GC.start(full_mark: false) }'
FUNCTIONS='(.collector_functions | map({key: .name, value: .}) | from_entries) as $f |'

build_extension() {
	cc -std=gnu2x -O1 -shared -fPIC -Wl,--build-id "$@" -o slow_marking.so "$WORKLOADS/slow_marking.c" \
		-D_GNU_SOURCE -I"$ROOT/agents" -I"$ROOT/src" "$ROOT/agents/ruby/abi_version.c"
}

functions_have_their_shares() {
	expect_report "$FUNCTIONS"'
		[$f.mark_most, $f.mark_some, $f.mark_inlined | 100 * .self / $f.mark_all.total] as $shares |
		([$shares, [60, 30, 10]] | transpose | all(.[0] - .[1] | fabs < 8)) and
		($f.mark_most.callers | map(.name)) == ["mark_all"]'
}

@test "functions get their shares, their phase and their callers, and add up to the pauses' CPU time" {
	build_extension -g
	for ruby in "${OUTER_RUBIES[@]}"; do
		pausewatch record --native -- "$ruby" --disable-gems -e "$MINORS" 200 2>summary
		functions_have_their_shares
		expect_report "$FUNCTIONS"' .total as $all |
			([.collector_functions[].self] | add | near($all.pauses.cpu_ms; 0.15)) and
			($f.mark_all.per_collection | .minor_sweep.total == 0 and
				(.minor_mark.total | near($f.mark_all.total / $all.collections.minor; 0.05))) and
			($f.free_slowly.per_collection | .minor_sweep.self > 0 and .minor_mark.self == 0) and
			($f["[callers unknown]"].total // 0) < $f.mark_all.total / 20 and
			$f.vm_exec_core == null and .profile.cpu == null'
		says "$(<summary)" "The collector's functions" mark_most "minor mark"
	done
}

@test "a major collection is told from a minor one, in a thread, a fiber and a forked child" {
	build_extension -g
	for place in 'Thread.new(&work).join' 'Fiber.new(&work).resume' 'Process.wait(fork(&work))'; do
		pausewatch record --native -- "${RUBIES[-1]}" --disable-gems -r./slow_marking \
			-e "work = proc { 30.times { GC.start } }; $place" 2>/dev/null
		expect_report "$FUNCTIONS"' $f.mark_all.total > .total.mark.cpu_ms / 5 and
			($f.mark_all.per_collection.major_mark.total * .total.collections.major |
				near($f.mark_all.total; 0.15))'
	done
}

@test "annotate shows the C source, and the exports and the page have the stacks" {
	build_extension -g
	pausewatch record --native -- ruby --disable-gems -e "$MINORS" 200 2>/dev/null
	shares_hold slow_marking.c 'native \*/' 8 self
	run -0 pausewatch annotate pausewatch.pause slow_marking.c
	grep -E '^ *[0-9.]+ +[0-9.]+ :.*share 60 native' <<<"$output"
	pausewatch export --format folded >stacks 2>/dev/null
	grep -E '^\[minor mark\];.*;mark_all \(.*slow_marking.c:[0-9]+\);mark_inlined \(' stacks
	pausewatch export --format pprof -o profile.pb.gz 2>/dev/null
	zgrep -aq mark_most profile.pb.gz
	pausewatch report --format html | grep -q '"name": *"mark_inlined"'
}

@test "attached, and with --lines, each kind of sample keeps its own rate" {
	needs_ptrace
	build_extension -g
	start_waiting ruby --disable-gems -e 'puts $$; $stdout.flush; $stdin.gets' -e "$MINORS" 250
	attach --native --rate 251 -p "$target"
	go
	wait "$recorder"
	functions_have_their_shares
	expect_report '.total.pauses.cpu_ms as $ms | (.profile.cpu.rows.gc | near($ms * 0.251; 0.3)) and
		([.collector_functions[].self] | add | near($ms; 0.15))'
}

@test "a stripped library gets a note, and its debug file is found by build id" {
	build_extension -g
	id=$(readelf -n slow_marking.so | awk '/Build ID/ { print $3 }')
	mkdir -p "debug/.build-id/${id:0:2}"
	debug_file=debug/.build-id/${id:0:2}/${id:2}.debug
	objcopy --only-keep-debug slow_marking.so right.debug
	strip slow_marking.so
	cc -std=gnu2x -g -shared -fPIC -Wl,--build-id -o "$debug_file" "$WORKLOADS/slow_marking.c"
	export PAUSEWATCH_DEBUG_DIR=$PWD/debug

	run -0 pausewatch record --native -- ruby --disable-gems -e "$MINORS" 30
	says "$output" "slow_marking.so is stripped" "$id" -dbgsym
	expect_report "$FUNCTIONS"' $f.mark_most == null and $f["[slow_marking.so]"].self > 0'

	mv right.debug "$debug_file"
	run -0 pausewatch record --native -- ruby --disable-gems -e "$MINORS" 60
	[[ $output != *"[slow_marking.so]"* ]]
	expect_report "$FUNCTIONS"' $f.mark_most.self > 0 and $f.mark_inlined.self > 0'
}

@test "a library that was rebuilt while the program ran lends it no names" {
	build_extension -g
	run -0 pausewatch record --native -- ruby --disable-gems -r./slow_marking -e '
		File.binwrite("new.so", File.binread("slow_marking.so"))
		File.rename("new.so", "slow_marking.so")
		60.times { GC.start }'
	says "$output" "was replaced while the program ran"
	expect_report "$FUNCTIONS"' $f.mark_most == null'
}

@test "while the recorder is stopped, samples give way to GC events" {
	build_extension -g
	start_waiting pausewatch record --native -- ruby --disable-gems -r./slow_marking -e '
		puts $$; $stdout.flush; $stdin.gets
		500.times { GC.start(full_mark: false) }
		puts "done"; $stdout.flush; $stdin.gets' 2>summary
	eventually sh -c 'sqlite3 -readonly pausewatch.pause "SELECT pid FROM processes" | grep .'
	kill -STOP "$target"
	go
	eventually grep -q 'done' out
	kill -CONT "$target"
	go
	wait "$target"
	says "$(<summary)" "lack some callers" "were left out"
	expect_report '.total.pauses.cpu_ms as $ms | .total.dropped_events == 0 and
		.total.collections.missed == 0 and
		([.collector_functions[].self, (.notes[] | capture("samples for (?<ms>[0-9]+) ms").ms | tonumber)] |
			add | near($ms; 0.15))'
}

@test "alone, it leaves a program that overflows its stack unharmed" {
	ruby "$WORKLOADS/awkward/deep_stacks.rb" >alone
	pausewatch record --native -- ruby "$WORKLOADS/awkward/deep_stacks.rb" >recorded 2>/dev/null
	diff alone recorded
}

@test "without samples there is no list, and the summary says why" {
	pausewatch record -- ruby -e GC.start 2>/dev/null
	expect_report '.collector_functions == null'
	run -0 pausewatch record --native -- ruby --disable-gems -e 1
	says "$output" "No sample of --native fell in a pause"
	expect_report '.collector_functions == null'
	run -0 pausewatch record --native -- java -version
	says "$output" "--native works on CRuby only"
	run -2 pausewatch record --native --no-recording -- true
	says "$output" "--native needs a recording"
	run -2 pausewatch record --native --via probes -p $$
	says "$output" "leave out --native or --via probes"
}

write_benchmark() {
	cat >minors.rb <<-'EOF'
		require "harness"
		require "./slow_marking"
		3.times { GC.start }
		iteration = 0
		run_benchmark(1) do
		  20.times { make_garbage } if (iteration += 1) == 1
		  10.times { GC.start(full_mark: false) }
		end
	EOF
}

@test "bench names the function that got slower, leaves out warm-up, and compare repeats it" {
	build_extension -g
	write_benchmark
	pausewatch bench --native --rounds 6 --warmup 1 --bench 2 -e 'old::ruby --disable-gems' \
		-e 'new::WORK=10 ruby --disable-gems' minors.rb >table
	cat table
	grep -E 'mark_inlined .* worse' table
	pausewatch compare | diff table -
	pausewatch compare --format json >changes.json
	expect changes.json '.collector_functions as [$all, $first] |
		(.collector_functions[] | select(.name == "mark_most").baseline_mean / 6) as $step |
		$all.part == "minor_mark" and $all.name == null and $first.name == "mark_inlined" and
		$first.verdict == "worse" and $first.low < $first.change and $first.change < $first.high and
		($first.change | near(9 * $step; 0.3) and near($all.change; 0.3)) and
		all(.collector_functions[]; .name != "free_slowly")'
	pausewatch compare --format html | grep -q mark_inlined

	jq 'del(.checksum) | .runs[0].collector_functions.self_ms[0].name = 7' pausewatch-bench.json >bad.json
	run -1 pausewatch compare bad.json
	says "$output" damaged
	jq 'del(.checksum) | .runs[] |= (.collector_functions.names_inlined = (.side == "old"))' \
		pausewatch-bench.json >mixed.json
	run -0 pausewatch compare mixed.json
	says "$output" "only one side has debug information"
	[[ $output != *mark_inlined* ]]
}

@test "bench lists the functions of a single whole process, and refuses --native without hooks" {
	build_extension -g
	echo "$MINORS" >whole.rb
	pausewatch bench --native --rounds 2 --format json -e 'one::ruby --disable-gems whole.rb 20' >one.json
	expect one.json '.collector_functions[1] | .name == "mark_most" and .side == "one" and .mean > 0'
	run -2 pausewatch bench --native --no-gc -e 'one::ruby whole.rb 1'
	says "$output" "leave out --no-gc"
}
