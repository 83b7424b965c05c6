#!/usr/bin/env bats
# shellcheck disable=SC2154
load helpers

IFS=: read -ra JRUBIES <<<"$(command -v jruby)${PAUSEWATCH_TEST_JRUBIES:+:$PAUSEWATCH_TEST_JRUBIES}"
outer_versions OUTER_JAVAS "${JAVAS[@]}"

setup_file() {
	javac -d "$BATS_FILE_TMPDIR" "$WORKLOADS"/{Truth,Allocating,InRuntime}.java
	export CLASSPATH=$BATS_FILE_TMPDIR
}

query() {
	sqlite3 -readonly -cmd '.timeout 5000' pausewatch.pause "$1"
}

# With so many samples, chance moves a share of 60% by 0.8 points (one standard deviation).
ENOUGH=4000

# has_samples WORKLOAD COUNT: so many were taken in the workload's own code, or called straight from it.
has_samples() {
	sleep 0.3
	[ "$(query "with own as (select s.id from stacks s join frames f on f.id = s.frame where file like '%$1')
		select sum(count) from samples where stack in
			(select id from stacks where id in own or caller in own)")" -ge "$2" ]
}

start_sampling() {
	echo "sampling ${*:2}"
	rm -f pausewatch.pause
	background pausewatch record --rate "$1" -- "${@:2}" >out 2>summary
	recorder=$!
}

# Tests count samples and not seconds, so that a busy machine gives as many.
stop_after_samples() {
	eventually has_samples "$@"
	kill "$(query 'select pid from processes')"
	reap "$recorder"
}

# sample_java CLASS JAVA ARGUMENT...
sample_java() {
	start_sampling 5000 "${@:2}"
	stop_after_samples "$1.java" "$ENOUGH"
}

# sample_ruby JRUBY CODE OPTION...: runs the code again and again, with the methods of truth.rb.
# Linking a call costs each line the same, so the shares hold only from the time $warm on.
sample_ruby() {
	start_sampling 2000 "$1" --disable-gems "${@:3}" -e "
		\$stdout.sync = true; ARGV.replace(%w[0 flat]); load '$WORKLOADS/truth.rb'
		deadline = now + 100; ($2) while now < deadline"
	eventually grep checksum out
	eventually has_samples truth.rb "$ENOUGH"
	warm=$(date +%FT%T.%3N)
	stop_after_samples truth.rb $((2 * ENOUGH))
}

# Each timed line has the share of all the batch's time that the program's own clock gives it.
shares_agree_with_clock() {
	pausewatch annotate --format json >lines.json
	expect lines.json --argjson clock "$(cat out)" \
		--argjson timed "$(grep -n '// timed' "$WORKLOADS/Allocating.java" | cut -d: -f1 | jq -s)" '
		.lines | map(select(.file == "Allocating.java" or (.method | test("CpuTime")))) |
		(map(.self) | add) as $sum |
		[$timed[] as $line | 100 * (map(select(.line == $line).self) | add) / $sum] |
		[., $clock] | transpose | length == 3 and all((.[0] - .[1] | fabs) <= 4)'
}

# Prints how many samples are of this type: 2 is JIT compilation.
samples_of_type() {
	query "select ifnull(sum(count), 0) from samples where type = $1"
}

is_jdk_before() {
	[ "$("$1" --version | grep -oE '[0-9]+' | head -1)" -lt "$2" ]
}

# bats test_tags=long_in_target
@test "Java lines get their shares: in loops, inlined, and through calls" {
	for java in "${JAVAS[@]}"; do
		for case in flat:self inline:self calls:total; do
			sample_java Truth "$java" Truth 100 "${case%:*}"
			shares_hold Truth.java "${case%:*}" 4 "${case#*:}"
		done
		[ "$(query 'select count(*) from processes')" -eq 1 ]
		[ "$(samples_of_type 2)" -gt 0 ]
		[ "$(query "select count(*) from frames where file like 'java/lang/%.java'")" -gt 0 ]
	done
}

# bats test_tags=long_in_target
@test "lines that allocate get their shares under ParallelGC, and under G1 in code from C1" {
	sample_java Allocating java -Xmx64m -XX:+UseParallelGC Allocating 100
	shares_agree_with_clock
	for java in "${JAVAS[@]}"; do
		sample_java Allocating "$java" -Xmx64m -XX:+UseG1GC -XX:TieredStopAtLevel=1 Allocating 100
		shares_agree_with_clock
	done
}

# Known limits: on JDK 17, C2 gives G1's barriers the position of the method's first allocation. From
# JDK 26 it gives the allocations the position of the inlined clock.
# bats test_tags=long_in_target
@test "lines that allocate get their shares under G1 in code from C2, or a note" {
	for java in "${JAVAS[@]}"; do
		sample_java Allocating "$java" -Xmx64m -XX:+UseG1GC Allocating 100
		if is_jdk_before "$java" 24; then
			says "$(cat summary)" "write barriers may show on the wrong line"
		elif is_jdk_before "$java" 26; then
			run -1 grep barriers summary
			shares_agree_with_clock
		else
			shares_agree_with_clock || says "$(cat summary)" "C2 gave one line to much of the code"
		fi
	done
}

# AsyncGetCallTrace alone loses nearly all of these walks, and then too few samples come.
# bats test_tags=long_in_target
@test "time inside the JVM is the calling line's, from the interpreter and from C1's stubs" {
	for java in "${OUTER_JAVAS[@]}"; do
		for mode in -Xint -XX:TieredStopAtLevel=1; do
			start_sampling 10000 "$java" -Xmx64m "$mode" InRuntime 100
			stop_after_samples InRuntime.java "$ENOUGH"
			shares_hold InRuntime.java arrays 4 self
			expect lines.json '.rows | .failed < .lines / 50'
		done
	done
}

@test "the threads of a concurrent collector and of the compilers are known by each JDK's names" {
	for java in "${JAVAS[@]}"; do
		pausewatch record --rate 5000 -- "$java" -Xmx16m -XX:+UseShenandoahGC Allocating 1
		pausewatch annotate --format json >lines.json
		expect lines.json '.rows | .gc > .native and .jit > .native'
	done
}

@test "the agent alone leaves a whole recording, with the JVM's interpreter on the right lines" {
	background java -Xint "-agentpath:$BUILD/libpausewatch_jvm.so=file=pausewatch.pause,rate=10000" Truth 100
	target=$!
	eventually has_samples Truth.java "$ENOUGH"
	kill "$target"
	reap "$target"
	[ ! -e pausewatch.pause-journal ]
	shares_hold Truth.java flat 4 self
}

@test "attaching puts code that was compiled before on the right lines, again and again" {
	for java in "${OUTER_JAVAS[@]}"; do
		background "$java" -XX:+PrintCompilation Truth 600 inline >out
		target=$!
		eventually grep -E ' 4 +Truth::inline' out
		for _ in 1 2; do
			rm -f pausewatch.pause
			attach --rate 10000 -p "$target"
			eventually has_samples Truth.java $((2 * ENOUGH))
			grep -qx pausewatch "/proc/$target"/task/*/comm
			kill -INT "$recorder"
			wait "$recorder"
			shares_hold Truth.java inline 4 self
		done
		eventually sh -c "! grep -qx pausewatch /proc/$target/task/*/comm"
		kill "$target"
	done
}

@test "a second recorder samples beside the first" {
	background java Truth 600 inline >out
	target=$!
	attach --rate 2000 -o first.pause -p "$target"
	first=$recorder
	attach --rate 10000 -p "$target"
	eventually has_samples Truth.java $((2 * ENOUGH))
	kill -INT "$recorder" "$first"
	wait "$recorder"
	wait "$first"
	shares_hold Truth.java inline 4 self
	shares_hold Truth.java inline 6 self first.pause
}

@test "the agent's thread sleeps while the JVM does" {
	start_sampling 1000 java InRuntime 100 sleep
	eventually grep asleep out
	agent=$(dirname "$(grep -lx pausewatch "/proc/$(cut -d' ' -f2 out)"/task/*/comm)")
	wakeups() { awk '/^voluntary/ { print $2 }' "$agent/status"; }
	# Awake, it would run a round every 10 ms.
	sleeps() {
		local before
		before=$(wakeups) && sleep 0.5 && [ "$(wakeups)" -le $((before + 1)) ]
	}
	eventually sleeps
	kill "$(cut -d' ' -f2 out)"
	reap "$recorder"
}

@test "a JVM runs on when its recorder is gone, or the agent's options are wrong" {
	run -0 env PAUSEWATCH_RATE=251 PAUSEWATCH_RECORDER="pausewatch-gone-$$:$(printf %032d 0):0" \
		java "-agentpath:$BUILD/libpausewatch_jvm.so" Truth 0.01
	[[ $output == "flat batches"* ]]
	run -0 java "-agentpath:$BUILD/libpausewatch_jvm.so=colour=red" Truth 0.01
	says "$output" "the agent takes file=OUT" "flat batches"
}

# Sets $jruby. JRuby is slow to start, so each has tests of its own, within the time limit of a test.
needs_jruby() {
	jruby=${JRUBIES[$1]:-}
	[ -n "$jruby" ] || skip "this runtime could not be had: PAUSEWATCH_TEST_JRUBIES names no more"
}

# The three lines must run one copy of String#sum for their shares to be known. Where C2 inlines it
# into each, the known limit of optimised Ruby applies.
runtime_is_charged_to_ruby_lines() {
	needs_jruby "$1"
	sample_ruby "$jruby" 'batch("runtime", 1)' -X+C -Xcompile.invokedynamic=true \
		-J-XX:CompileCommand=dontinline,org.jruby.RubyString::sumCommon
	shares_hold truth.rb runtime 4 self --since "$warm"
	[ "$(query "select distinct file from frames where name = 'runtime' and type = 0")" = "$WORKLOADS/truth.rb" ]
	[ "$(query "select count(*) from frames where name like 'org.jruby.%.sum%' and type = 1")" -gt 0 ]
	[ "$(query "select count(*) from frames where type = 0 and file like '%truth.rb' and name like '%.%'")" -eq 0 ]
}

# The fibers take turns, so a line that was read from another fiber's context would spoil the shares.
interpreted_fibers_get_their_lines() {
	needs_jruby "$1"
	# shellcheck disable=SC2016
	sample_ruby "$jruby" '($fibers ||= [[60_000, 0, 0], [0, 30_000, 0], [0, 0, 10_000]].map { |counts|
		Fiber.new { loop { Fiber.yield flat(1, *counts) } } }).each(&:resume)' -X-C
	shares_hold truth.rb flat 4 self --since "$warm"
}

# bats test_tags=long_in_target
@test "time in JRuby's runtime is the calling Ruby line's, on the system's JRuby" {
	runtime_is_charged_to_ruby_lines 0
}

# bats test_tags=long_in_target
@test "time in JRuby's runtime is the calling Ruby line's, on a second JRuby" {
	runtime_is_charged_to_ruby_lines 1
}

# bats test_tags=long_in_target
@test "time in JRuby's runtime is the calling Ruby line's, on a third JRuby" {
	runtime_is_charged_to_ruby_lines 2
}

# bats test_tags=long_in_target
@test "interpreted Ruby gets its lines in fibers, on the system's JRuby" {
	interpreted_fibers_get_their_lines 0
}

# bats test_tags=long_in_target
@test "interpreted Ruby gets its lines in fibers, on a second JRuby" {
	interpreted_fibers_get_their_lines 1
}

# bats test_tags=long_in_target
@test "interpreted Ruby gets its lines in fibers, on a third JRuby" {
	interpreted_fibers_get_their_lines 2
}

# bats test_tags=long_in_target
@test "Ruby that JRuby interprets gets its lines on the newest JDK" {
	JAVACMD=${JAVAS[-1]} sample_ruby jruby 'batch("flat", 1)' -X-C
	shares_hold truth.rb flat 4 self --since "$warm"
}

# A known limit: C2 moves up to 7 points between these lines. The summary has a note on it.
# bats test_tags=long_in_target
@test "a position that C2 stamps all over a method does not take its neighbours' time" {
	pausewatch record --rate 3000 -- jruby --disable-gems -X+C -Xcompile.invokedynamic=true -e '
		ARGV.replace(%w[0 flat]); load "'"$WORKLOADS/truth.rb"'"
		12_000.times { batch("flat", 1) }' 2>summary
	shares_hold truth.rb flat 9 self
	says "$(pausewatch report --details)" "may show on a neighbouring line"
}
