#!/usr/bin/env bats
# `record --allocations` on CRuby, against workloads whose allocations are known.
# shellcheck disable=SC2154,SC2016
load helpers

# each_ruby FUNCTION: calls it with each Ruby, and with YJIT where there is one.
each_ruby() {
	local ruby jit
	for ruby in "${OUTER_RUBIES[@]}"; do
		for jit in $(jit_options "$ruby" | head -2); do
			echo "$ruby $jit"
			"$1" "$ruby" "$jit"
		done
	done
}

line_of() {
	grep -n -- "$2" "$WORKLOADS/$1" | cut -d: -f1
}

# The estimate of all objects is within 5% of Ruby's own count.
objects_add_up() {
	expect_report --argjson estimate "$(jq .objects lines.json)" \
		'.total.heap.allocated_objects as $truth | $estimate | near($truth; 0.05)'
}

bytes_hold() {
	pausewatch record --allocations -- "$@" "$WORKLOADS/bytes.rb" 1000 2>summary
	shares_hold bytes.rb bytes 3 self --by bytes
	expect lines.json '[.lines[] | select(.file | endswith("bytes.rb")).self] | add | near(1020e6; 0.05)'
	pausewatch annotate --by retained --format json >retained.json
	expect retained.json --argjson line "$(line_of bytes.rb 'the leak')" \
		'.lines[0] | .line == $line and (.self | near(20e6; 0.5))'
}

@test "bytes fall on bytes.rb's lines as 60/30/10, add up, and its leak is what is retained" {
	each_ruby bytes_hold
}

objects_hold() {
	pausewatch record --allocations -- "$@" "$WORKLOADS/garbage.rb" 10000 2>summary
	shares_hold garbage.rb garbage 3 self --by objects
	objects_add_up
}

@test "objects fall on garbage.rb's lines as 60/30/10, and add up to Ruby's count" {
	each_ruby objects_hold
}

# Its samples come in bursts, so a share varies by 2.7 points between runs. It takes 14 to hold 3.
# bats test_tags=long_in_target
@test "objects of several sizes, in long runs between explicit collections, get their lines and classes" {
	for ruby in "${OUTER_RUBIES[@]}"; do
		pausewatch record --allocations -- xargs -a <(yes 30 | head -14) -n 1 "$ruby" "$WORKLOADS/phases.rb" 2>summary
		shares_hold phases.rb phases 3 self --by objects
		objects_add_up
		[ "$(sqlite3 pausewatch.pause "SELECT label FROM weighted_samples WHERE weight_type = 2
			GROUP BY 1 ORDER BY sum(weight) DESC LIMIT 3" | xargs)" = "Small Wide String" ]
	done
}

@test "one long call of C gets the objects and bytes that it makes" {
	echo 'text = "#{"w" * 700}," * 200_000
		words = text.split(",").tap { GC.start }
		500_000.times { Object.new }' >split.rb
	pausewatch record --allocations -- "${RUBIES[-1]}" split.rb 2>summary
	pausewatch annotate --by objects --format json >lines.json
	expect lines.json '.lines[] | select(.line == 2).self | near(200000; 0.1)'
	pausewatch annotate --by retained --format json >lines.json
	expect lines.json '.lines[] | select(.line == 2).self | near(140e6; 0.1)'
}

@test "a library that is loaded later has its own calls of malloc and free seen" {
	cat >native.c <<-'EOF'
		#include <stdlib.h>
		void *take(void) { return malloc(1000000); }
		void give(void *block) { free(block); }
	EOF
	cc -shared -fPIC -o native.so native.c
	cat >calls.rb <<-'EOF'
		require "fiddle"
		library = Fiddle.dlopen("./native.so")
		take, give = { "take" => [], "give" => [Fiddle::TYPE_VOIDP] }.map { Fiddle::Function.new(library[_1], _2, Fiddle::TYPE_VOIDP) }
		GC.start
		30.times { take.call }
		50.times { give.call(take.call) }
		GC.start
	EOF
	pausewatch record --allocations -- ruby calls.rb 2>summary
	pausewatch annotate --by bytes --format json >lines.json
	expect lines.json '[.lines[:2][] | [.line, (.self / 1e6 | round)]] | .[0][0] == 6 and .[1][0] == 5'
	pausewatch annotate --by retained --format json >lines.json
	expect lines.json '(.lines[0] | .line == 5 and (.self | near(30e6; 0.02))) and
		all(.lines[] | select(.line == 6 and (.file | endswith("calls.rb"))); .self < 1e6)'
}

@test "a preloaded jemalloc is sampled like glibc's malloc" {
	jemalloc=$(cc -print-file-name=libjemalloc.so.2)
	[ -f "$jemalloc" ]
	bytes_hold env LD_PRELOAD="$jemalloc" "${RUBIES[-1]}"
}

@test "a forked child has its own samples, and retains nothing of its parent's" {
	echo 'kept = Array.new(40) { "p" * 1_000_000 }
		Process.wait(fork { mine = Array.new(20) { "c" * 1_000_000 }; GC.start; puts $$ })' >forks.rb
	child=$(pausewatch record --allocations -- "${RUBIES[-1]}" forks.rb 2>summary)
	pausewatch annotate --by retained --pid "$child" --format json >lines.json
	expect lines.json '.lines[0].line == 2 and (.retained | near(20e6; 0.05))'
}

# Prints how many words of the data of other libraries point into the agent's code.
write_counter_of_redirections() {
	cat >redirections.rb <<-'EOF'
		maps = File.readlines("/proc/#{ARGV[0]}/maps").map(&:split)
		range = ->(fields) { Range.new(*fields[0].split("-").map(&:hex), true) }
		agent = range.(maps.find { _1[1].include?("x") && _1[5]&.include?("pausewatch_ruby") })
		data = maps.select { _1[1].start_with?("r") && _1[2].hex.positive? && !_1[1].include?("x") && _1[5]&.match?(/libruby|libz/) }
		File.open("/proc/#{ARGV[0]}/mem") do |memory|
		  puts(data.sum { memory.pread(range.(_1).size, range.(_1).first).unpack("Q*").count { |word| agent.cover?(word) } })
		end
	EOF
}

@test "attached, it finds a leak; after a detach or a kill, malloc and the pages' rights are as before" {
	needs_ptrace
	write_counter_of_redirections
	for ruby in "${OUTER_RUBIES[@]}"; do
		start_waiting "$ruby" -rzlib -e '$stdout.sync = true; puts $$; old = "o" * 50_000_000; kept = []
			while gets
				20.times { kept << "k" * 1_000_000 }; 100_000.times { Object.new }; GC.start; puts "done"
			end'
		rounds=0
		round() { go && rounds=$((rounds + 1)) && eventually awk -v n=$rounds 'END { exit NR <= n }' out; }
		attach -p "$target" && round && kill -INT "$recorder" && wait "$recorder" && round
		before=$(ruby redirections.rb "$target")
		rights=$(grep -E 'libruby|libz' "/proc/$target/maps" | grep -c ' r--p')
		for signal in INT KILL; do
			attach --allocations -p "$target"
			round
			[ "$(ruby redirections.rb "$target")" -gt "$before" ]
			kill -$signal "$recorder"
			reap "$recorder"
			if [ $signal = INT ]; then
				pausewatch annotate --by retained --format json >lines.json
				expect lines.json '.lines[0].line == 3 and (.retained | near(20e6; 0.05))'
			fi
			round
			[ "$(ruby redirections.rb "$target")" -eq "$before" ]
			[ "$(grep -E 'libruby|libz' "/proc/$target/maps" | grep -c ' r--p')" -eq "$rights" ]
		done
	done
}

@test "objects are no longer sampled once a Ractor starts, and the summary says so" {
	for ruby in "${OUTER_RUBIES[@]}"; do
		run -0 pausewatch record --allocations -- "$ruby" -W0 -e \
			'ractor = Ractor.new { 100_000.times { "r" * 1000 } }; 100_000.times { "m" * 1000 }
			ractor.respond_to?(:join) ? ractor.join : ractor.take'
		says "$output" "Objects were not sampled from the first Ractor on"
	done
}

@test "--allocations is refused where it cannot work" {
	run -2 pausewatch record --allocations --no-recording -- true
	says "$output" "--allocations needs a recording"
	run -2 pausewatch record --allocations --via probes -p $$
	says "$output" "probes cannot see allocations"
}

@test "by GC, malloc's collections go to the line that took the bytes, and GC.start keeps its own" {
	for ruby in "${OUTER_RUBIES[@]}"; do
		for option in --lines --allocations; do
			pausewatch record $option -- "$ruby" "$WORKLOADS/wrong_line.rb" 2>summary
			pausewatch annotate --by gc --format json >gc.json
			expect gc.json --argjson guilty "$(line_of wrong_line.rb '# guilty')" \
				--argjson explicit "$(line_of wrong_line.rb '# explicit')" '
				def at($line): [.lines[] | select(.line == $line and (.file | endswith("wrong_line.rb"))).self] | add // 0;
				at($guilty) >= 0.85 * (at($guilty) + at($guilty + 1)) and at($explicit) > 0'
			expect_report --slurpfile gc gc.json '.total.pauses.total_ms | near($gc[0].gc_ms; 0.001)'
		done
	done
}

@test "annotate and the exports show allocations, and take objects by default" {
	pausewatch record --allocations -- ruby "$WORKLOADS/bytes.rb" 200 2>summary
	says "$(pausewatch annotate)" "Objects by line" "share 0 bytes"
	pausewatch annotate --by retained --format json >lines.json
	pausewatch export --format folded --by retained >stacks
	[ "$(awk '{ sum += $NF } END { print sum }' stacks)" -eq "$(jq .retained lines.json)" ]
	pausewatch export --format pprof -o profile.pb.gz
	command go tool pprof -top -lines -sample_index=bytes profile.pb.gz >top
	grep -E " (5|6)[0-9.]+%  .*bytes.rb:$(line_of bytes.rb 'share 60')$" top
}

@test "threads, fibers, eval, overflow and compaction leave the program sound and the samples whole" {
	for ruby in "${OUTER_RUBIES[@]}"; do
		pausewatch record --allocations -- "$ruby" "$(jit_options "$ruby" | head -2 | tail -1)" \
			"$WORKLOADS/hostile.rb" 1 >out 2>summary
		[ "$(<out)" = sound ]
		for weight in objects bytes; do
			pausewatch annotate --by $weight --format json >lines.json
			expect lines.json '.rows.lines > 0.8 * (.rows | add)'
		done
	done
}
