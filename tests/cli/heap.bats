#!/usr/bin/env bats
# `pausewatch heap`. That the program notices nothing is in differential.bats.
# shellcheck disable=SC2154,SC2016
load helpers

FIXTURES=$ROOT/tests/fixtures/heap
MANY_OBJECTS='$stdout.sync = true; MANY = Array.new(1_500_000) { Object.new }; puts $$; gets'

# Sends holders.rb a line, and waits until it has grown so many times.
grow() {
	go
	eventually awk "END { exit NR <= $1 }" out
}

has_no_child() {
	! pgrep -P "$1"
}

@test "each holder has its path and the size that the program gave it" {
	needs_ptrace
	for ruby in "${RUBIES[@]}"; do
		start_waiting "$ruby" "$WORKLOADS/holders.rb"
		pausewatch heap -p "$target" -f json >heap.json
		expect heap.json '.holders[:10] | map([.path, (.bytes / 1e6 | round)]) == [
			["Shop::CACHE", 20], ["Registry.@items", 15], ["$log", 10], ["main (local orders)", 9],
			["Thread.list[*][:drafts]", 8], ["Shop::PRIVATE", 7], ["Registry.@@everyone", 6],
			["Shop::TILL.receipts", 5], ["Thread.list[*].thread_variable_get(:notes)", 4],
			["HANDLER (local seen)", 3]]'
		expect heap.json '.format == 1 and (.holders[0] | .class == "Hash" and .objects == 401 and
			.growth_bytes == null and (.classes[0] | .class == "String" and .objects == 400))'
	done
}

@test "the totals are Ruby's own, and a method's local counts with its thread" {
	needs_ptrace
	for ruby in "${RUBIES[@]}"; do
		start_waiting "$ruby" -robjspace -e '$stdout.sync = true
			def work
				rows = Array.new(100_000) { |i| [i.to_s * 20] }
				GC.start
				puts "#{GC.stat(:heap_live_slots)} #{ObjectSpace.count_objects_size[:TOTAL]}"
				sleep
			end
			Thread.new { work }.join'
		read -r objects bytes <out
		pausewatch heap -p "$target" -f json >heap.json
		expect heap.json "(.objects | near($objects; 0.005)) and (.bytes | near($bytes; 0.01))"
		expect heap.json '.holders[0] | .path == "Thread.list[*]" and (.objects | near(200000; 0.001))'
	done
}

@test "--after shows what grew, and its file shows the same, privately" {
	needs_ptrace
	start_waiting ruby "$WORKLOADS/holders.rb"
	umask 0
	background pausewatch heap -p "$target" --after 1s -o both.heap -f json >live.json 2>said
	taker=$!
	eventually grep -q 'took the first' said
	kill -STOP "$taker"
	grow 1
	kill -CONT "$taker"
	wait "$taker"
	expect live.json '(.holders[0] | .path == "Registry.@items" and .growth_objects == 40 and
		(.growth_bytes | near(4e6; 0.01))) and
		(.holders[-1] | .path == "Shop::CACHE" and (-.growth_bytes | near(2e6; 0.01)))'
	pausewatch heap both.heap -f json | diff - live.json
	[ "$(stat -c %a both.heap)" = 600 ]
	run -1 grep -a secret- both.heap

	pausewatch heap -p "$target" -o earlier.heap >/dev/null
	grow 2
	pausewatch heap -p "$target" -o later.heap >/dev/null
	gzip later.heap
	run -0 pausewatch heap earlier.heap later.heap.gz
	[[ $output =~ \+3\.8\ MiB\ +21\.9\ MiB\ +\+40\ [^$'\n']*Registry\.@items ]]
	run -0 pausewatch heap later.heap.gz earlier.heap
	says "$output" "taken before the first"
	run -1 pausewatch heap both.heap earlier.heap
	says "$output" "more than two snapshots"
}

@test "if the program ends before the second snapshot, the first is kept" {
	needs_ptrace
	start_waiting ruby -e '$stdout.sync = true; puts $$; gets'
	background pausewatch heap -p "$target" --after 1h -o first.heap >shown 2>said
	taker=$!
	eventually grep -q 'took the first' said
	go
	reap "$taker"
	[ "$status" -eq 1 ]
	says "$(<said)" "second snapshot" "it has ended"
	pausewatch heap first.heap | diff - shown
}

@test "a program that only waits is read, and goes on waiting" {
	needs_ptrace
	for ruby in "${OUTER_RUBIES[@]}"; do
		for wait in sleep 'sleep 1000' 'Thread.new { sleep }; Queue.new.pop'; do
			start_waiting "$ruby" -e "\$stdout.sync = true; puts \$\$; $wait; puts :woke"
			pausewatch heap -p "$target" --timeout 20s >/dev/null
			eventually has_no_child "$target"
			[ "$(<out)" = "$target" ]
		done
	done
}

@test "it works while record has the process, and adds nothing to the recording" {
	needs_ptrace
	for ruby in "${OUTER_RUBIES[@]}"; do
		# The sweep is left unfinished, so the copy ends it and runs the recorder's hooks.
		start_waiting "$ruby" -e '$stdout.sync = true; puts $$; gets; before = GC.count
			Array.new(200_000) { +"" }; GC.start(immediate_sweep: false); puts :swept; gets
			GC.start; puts GC.count - before'
		attach --lines -p "$target"
		go
		eventually grep -q swept out
		pausewatch heap -p "$target" >/dev/null
		go
		wait "$recorder"
		expect_report "(.processes | length) == 1 and .total.collections.count == $(tail -1 out)"
		run -1 grep -iE 'damaged|dropped|missed' summary
	done
}

@test "the copy holds nothing of the program's, goes first, and dies with pausewatch" {
	needs_ptrace
	start_waiting ruby -e "$MANY_OBJECTS"
	background pausewatch heap -p "$target"
	taker=$!
	# Once we stop reading, the copy cannot finish.
	until copy=$(pgrep -P "$target") && grep -qs '^Seccomp:.2' "/proc/$copy/status"; do
		kill -0 "$taker"
	done
	kill -STOP "$taker"
	[ "$(<"/proc/$copy/oom_score_adj")" -eq 1000 ]
	[ "$(find "/proc/$copy/fd" -mindepth 1 -printf '%f %.6l\n' | sort | xargs)" = "0 socket 1 socket" ]
	run -1 pausewatch heap -p "$target"
	says "$output" "another pausewatch"
	kill -STOP "$copy"
	kill -KILL "$taker"
	eventually has_no_child "$target"
}

@test "the copy is ended at its bounds, and nothing is saved" {
	needs_ptrace
	start_waiting ruby -e "$MANY_OBJECTS"
	echo before >kept.heap
	run -1 pausewatch heap -p "$target" --max-memory 1M -o kept.heap
	says "$output" "more than 1 MiB" "--max-memory"
	eventually has_no_child "$target"
	run -1 pausewatch heap -p "$target" --timeout 5ms -o kept.heap
	says "$output" "--timeout allows more"
	eventually has_no_child "$target"
	[ "$(<kept.heap)" = before ]
	pausewatch heap -p "$target" | grep -q ' MANY$'
}

@test "a program that is process 1 in namespaces of its own is read" {
	needs_namespaces
	start_waiting unshare --net --pid --mount-proc --fork --kill-child ruby "$WORKLOADS/holders.rb"
	[ "$(<out)" -eq 1 ]
	pausewatch heap -p "$(pgrep -P "$target")" -f json >heap.json
	expect heap.json '.holders[0].path == "Shop::CACHE"'
}

@test "what cannot be read is refused with the way out" {
	needs_ptrace
	for ruby in "${OUTER_RUBIES[@]}"; do
		start_waiting "$ruby" -W0 -e '$stdout.sync = true; Ractor.new { sleep }; puts $$; gets'
		run -1 pausewatch heap -p "$target"
		says "$output" "several Ractors" dump_all
	done
	start_waiting bash -c 'echo $$; read -r'
	run -1 pausewatch heap -p "$target"
	says "$output" "not a CRuby"
	echo 'class Waits { public static void main(String[] a) throws Exception { System.in.read(); } }' >Waits.java
	background java Waits.java <>input
	eventually grep -q libjvm "/proc/$!/maps"
	run -1 pausewatch heap -p $!
	says "$output" "jcmd PID GC.heap_dump"
	for words in "" "-p 1 file" "a b c" "file --after 1s" "file -o saved" "-p 1 -o -"; do
		# shellcheck disable=SC2086
		run -2 pausewatch heap $words
	done
}

@test "a snapshot of format 1 opens, and what two paths hold counts for neither" {
	pausewatch heap -f json - <"$FIXTURES/small.heap" >heap.json
	expect heap.json '.objects == 6 and .bytes == 5440 and .snapshots[0].stopped_ms == 2.5 and
		(.holders | map([.path, .bytes, .partial])) == [["Shop::CACHE", 4200, false],
		["Shop::CACHE (shared)", 700, false], ["Shop", 500, true], ["Shop::INDEX", 40, false]]'
}

@test "a snapshot that is cut or changed anywhere is refused" {
	ruby -e 'whole = File.binread(ARGV[0])
		(26...whole.size).step(3) do |at|
			File.binwrite("cut-#{at}", whole[0, at])
			File.binwrite("changed-#{at}", whole.dup.tap { _1.setbyte(at, _1.getbyte(at) ^ 4) })
		end
		File.binwrite("newer", whole.dup.tap { _1.setbyte(25, 2) })' "$FIXTURES/small.heap"
	for file in cut-* changed-*; do
		pausewatch heap "$file" 2>>said && false
	done
	run -1 grep -vE '(cut-.* cut off|changed-.* (damaged|cut off)); copy it again' said
	run -1 pausewatch heap newer
	says "$output" "format 2" "reads format 1"
	run -1 pausewatch heap "$ROOT/README.md"
	says "$output" "it is not a snapshot"
}

@test "dump_all's output gives the holders that Ruby's own sizes give" {
	for ruby in "${OUTER_RUBIES[@]}"; do
		"$ruby" -robjspace -e 'module Shop; CACHE = {}; end
			%w[earlier later].each do |name|
				2000.times { Shop::CACHE[Object.new] = "\"\\\n}" * 1000 }
				File.open(name, "w") { |file| ObjectSpace.dump_all(output: file) }
				puts [Shop::CACHE, *Shop::CACHE.flatten].sum { ObjectSpace.memsize_of(_1) }
			end' >sizes
		pausewatch heap earlier later -f json >heap.json
		expect heap.json --slurpfile sizes sizes '.holders[0] | .path == "Shop > Hash" and
			(.bytes | near($sizes[1]; 0.001)) and (.growth_bytes | near($sizes[1] - $sizes[0]; 0.001))'
		expect heap.json '.notes | all(test("could not be read|lacks") | not)'
	done
	sed '100s/:/;/; s/$/\r/' later >edited
	run -0 pausewatch heap edited
	says "$output" "could not be read: 1." "Shop > Hash"
	head -c -20 later >short
	run -1 pausewatch heap short
	says "$output" "cut off"
}

@test "GHC's .hp file and eventlog give the same growth by band" {
	first=$(awk '$1 == "main:Main.Order" { print $2; exit }' "$FIXTURES/retain.hp")
	pausewatch heap -f json "$FIXTURES/retain.hp" >hp.json
	# At its peak the program has 1.6 million orders of three words.
	expect hp.json ".objects == null and (.holders[:2] | any(.path == \"main:Main.Order\" and
		.bytes == 1600000 * 24 and .growth_bytes == .bytes - $first and .last_bytes == 0))"
	pausewatch heap -f json "$FIXTURES/retain.eventlog" | diff - hp.json

	{ printf '\xef\xbb\xbf' && sed 's/$/\r/' "$FIXTURES/retain.hp"; } | pausewatch heap -f json - | diff - hp.json
	head -n -4 "$FIXTURES/retain.hp" >cut.hp
	run -0 pausewatch heap cut.hp
	says "$output" "last sample is cut off"
	run -1 pausewatch heap "$ROOT/tests/fixtures/logs/ghc.eventlog"
	says "$output" "+RTS -l -hT"
}
