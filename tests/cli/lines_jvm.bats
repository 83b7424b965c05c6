#!/usr/bin/env bats
# shellcheck disable=SC2154
load helpers

setup_file() {
	javac -d "$BATS_FILE_TMPDIR" "$WORKLOADS/Truth.java"
	export CLASSPATH=$BATS_FILE_TMPDIR
}

query() {
	sqlite3 -readonly -cmd '.timeout 5000' pausewatch.pause "$1"
}

has_samples() {
	[ "$(query 'select sum(count) from samples where type = 0')" -ge "$1" ]
}

# Runs this short catch the JIT still warming up, so the bounds are wide. The benchmark has the figures.
shares_roughly_hold() {
	has_samples 500
	shares_hold "$1" "$2" 10 "$3"
}

@test "Java lines get their shares: in loops, inlined, and through calls" {
	for java in "${JAVAS[@]}"; do
		for case in flat:self inline:self calls:total; do
			pausewatch record --rate 10000 -- "$java" Truth 1.5 "${case%:*}"
			shares_roughly_hold Truth.java "${case%:*}" "${case#*:}"
		done
		[ "$(query 'select count(*) from processes')" -eq 1 ]
		[ "$(query 'select count(*) from samples where type = 2')" -gt 0 ]
		[ "$(query "select count(*) from frames where file like 'java/lang/%.java'")" -gt 0 ]
	done
}

@test "the agent alone leaves a whole recording, with the JVM's interpreter on the right lines" {
	java -Xint "-agentpath:$BUILD/libpausewatch_jvm.so=file=pausewatch.pause,rate=10000" Truth 1.5
	[ ! -e pausewatch.pause-journal ]
	shares_roughly_hold Truth.java flat self
}

@test "attaching puts code that was compiled before on the right lines, again and again" {
	for java in "${JAVAS[@]}"; do
		background "$java" -XX:+PrintCompilation Truth 600 inline >out
		target=$!
		eventually grep -E ' 4 +Truth::inline' out
		for _ in 1 2; do
			rm -f pausewatch.pause
			attach --rate 10000 -p "$target"
			eventually has_samples 10000
			grep -qx pausewatch "/proc/$target"/task/*/comm
			run -1 pausewatch record --lines -o second.pause -p "$target"
			says "$output" "another pausewatch is sampling it"
			kill -INT "$recorder"
			wait "$recorder"
			shares_roughly_hold Truth.java inline self
		done
		eventually sh -c "! grep -qx pausewatch /proc/$target/task/*/comm"
		kill "$target"
	done
}

@test "a JVM runs on when its recorder is gone, or the agent's options are wrong" {
	run -0 env PAUSEWATCH_RATE=251 PAUSEWATCH_RECORDER="pausewatch-gone-$$:$(printf %032d 0):0" \
		java "-agentpath:$BUILD/libpausewatch_jvm.so" Truth 0.01
	[[ $output == "flat batches"* ]]
	run -0 java "-agentpath:$BUILD/libpausewatch_jvm.so=colour=red" Truth 0.01
	says "$output" "the agent takes file=OUT" "flat batches"
}

# bats test_tags=long_in_target
@test "time in JRuby's runtime is the calling Ruby line's, with the Java leaf kept" {
	pausewatch record --rate 3000 -- \
		jruby --disable-gems -X+C -Xcompile.invokedynamic=true "$WORKLOADS/truth.rb" 3 runtime
	shares_roughly_hold truth.rb runtime self
	[ "$(query "select count(*) from frames where name = 'runtime' and type = 0")" -gt 0 ]
	[ "$(query "select count(*) from frames where name like 'org.jruby.%.sum%' and type = 1")" -gt 0 ]
}

@test "Ruby that JRuby interprets gets its lines" {
	JAVACMD=${JAVAS[-1]} pausewatch record --rate 3000 -- \
		jruby --disable-gems -X-C "$WORKLOADS/truth.rb" 3 flat
	shares_roughly_hold truth.rb flat self
}

# bats test_tags=long_in_target
@test "a position that C2 stamps all over a method does not take its neighbours' time" {
	pausewatch record --rate 3000 -- jruby --disable-gems -X+C -Xcompile.invokedynamic=true -e '
		ARGV.replace(%w[0 flat]); load "'"$WORKLOADS/truth.rb"'"
		12_000.times { batch("flat", 1) }'
	shares_roughly_hold truth.rb flat self
}
