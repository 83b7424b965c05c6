#!/usr/bin/env bats
# `tune` on tiny programs. The planted gains are several-fold, and on the CPU clock.
# shellcheck disable=SC2016,SC2154
load helpers

quick_tune() {
	pausewatch tune --budget 90s --rounds 4 --warmup 1 --bench 8 "$@"
}

# tuned_does CODE: a benchmark that runs the code first, if it has any GC setting.
tuned_does() {
	printf 'if ENV.keys.grep(/^RUBY_GC/).any? then %s end\nload "%s"\n' "$1" "$WORKLOADS/small_heap.rb" >picky.rb
}

# bats test_tags=long_in_target
@test "a heap that is too small gets settings, which are proved and work when pasted" {
	for ruby in "${OUTER_RUBIES[@]}"; do
		quick_tune --max-memory 40 -f json -e "$ruby --disable-gems" "$WORKLOADS/small_heap.rb" >tuned.json
		expect tuned.json '.format == 1 and .clock == "cpu" and (.settings | keys | any(startswith("RUBY_GC_HEAP"))) and
			(.comparisons | INDEX(.metric) | .pause_per_iteration.verdict == "better" and
			.pause_per_iteration.rounds >= 3 and 1 / .peak_rss.ratio <= 1.4) and
			(.candidates | map(.gain // 0) | . == (sort | reverse))'
		count='def run_benchmark(*) = 8.times { yield }; $" << "harness.rb"; load ARGV[0]; p GC.count'
		read -ra settings < <(jq -r .settings_text tuned.json)
		[ "$(env "${settings[@]}" "$ruby" --disable-gems -e "$count" "$WORKLOADS/small_heap.rb")" -lt \
			"$(("$("$ruby" --disable-gems -e "$count" "$WORKLOADS/small_heap.rb")" * 2 / 3))" ]
	done
}

@test "a program that hardly allocates gets nothing, and no search" {
	echo 'require "harness"; run_benchmark(1) { i = 0; i += 1 while i < 100_000 }' >calm.rb
	quick_tune -f json calm.rb >tuned.json
	expect tuned.json '.settings == {} and .comparisons == [] and (.candidates | length) == 1 and
		(.reason | contains("less than 1%"))'
	run -0 pausewatch tune -e 'ruby --disable-gems -e 1'
	says "$output" "Nothing is recommended" "no setting can gain much"
}

# bats test_tags=long_in_target
@test "a gain that costs too much memory is not recommended" {
	tuned_does '$ballast = "x" * 50_000_000'
	quick_tune --max-memory 40 -e 'LD_PRELOAD= ruby --disable-gems' -f json picky.rb >tuned.json
	expect tuned.json '.settings == {} and (.reason | contains("--max-memory")) and
		(.candidates | any(.outcome == "over_memory" and .gain > 1))'
}

# bats test_tags=long_in_target
@test "with time for few candidates, one that takes too much memory ends after its warm-up" {
	tuned_does '$ballast = "x" * 50_000_000 else sleep 2'
	quick_tune --budget 35s -e 'LD_PRELOAD= ruby --disable-gems' -f json picky.rb >tuned.json
	expect tuned.json '(.reason | contains("within --max-memory")) and (.candidates[1:] | length > 0 and
		all(.outcome == "over_memory" and .memory_growth > 0.25 and .gain == null and .collections == null))'
}

# bats test_tags=long_in_target
@test "a candidate that crashes or hangs is listed, and the search goes on" {
	tuned_does 'sleep if !File.exist?("hung") && File.write("hung", ""); warn "no <b>way"; Process.kill(:KILL, $$)'
	run -0 --separate-stderr quick_tune -e 'LD_PRELOAD= ruby --disable-gems' -f html -o page.html picky.rb
	says "$(<page.html)" "Every candidate failed" "seemed to hang" "killed by SIGKILL" "its stderr ends: no"
	run -1 grep -F '<b>way' page.html
}

@test "Ctrl-C prints what there is, and leaves nothing running" {
	tuned_does 'File.write("waiting", $$); sleep'
	background pausewatch tune --budget 90s --rounds 3 --warmup 1 --bench 8 -f json picky.rb >tuned.json
	eventually test -s waiting
	kill -INT $!
	reap $!
	[ "$status" -eq 130 ]
	expect tuned.json '.settings == {} and (.reason | contains("interrupted")) and .candidates[0].collections > 0'
	eventually is_gone "$(<waiting)"
}

@test "the budget ends a baseline that does not" {
	run -1 pausewatch tune --budget 0.3s -e 'sleep 600'
	says "$output" "more than the whole budget"
}

# bats test_tags=long_in_target
@test "settings override a JVM's and a GHC program's own options" {
	javac -d . "$WORKLOADS/Churn.java"
	ghc -v0 -O -rtsopts -outputdir . -o tree "$WORKLOADS/Tree.hs"
	for command in 'N=60000 ./tree +RTS -A64k' 'java -XX:+UseSerialGC -Xms2g -Xmn1m Churn 1'; do
		pausewatch tune --budget 90s --rounds 3 -f json -e "$command" >tuned.json
		expect tuned.json '.candidates | (map(select(.settings == {}))[0].collections) as $before |
			any(.collections != null and .collections < $before / 3)'
	done
	# The JVM touches little of those 2 GB, so no candidate may take them for its size.
	expect tuned.json '[.candidates[].settings.InitialHeapSize | values | tonumber] | length > 0 and max < 1e9'
}

@test "what cannot be tuned is refused with the reason" {
	run -1 pausewatch tune -e true
	says "$output" "no CRuby, JVM or GHC program"
	run -1 pausewatch tune -e "ruby -e 'abort %q(no database)'"
	says "$output" "exited with status 1" "no database"
	run -1 pausewatch tune -e 'sleep 600' -o missing/page.html
	says "$output" "missing/page.html"
	run -2 pausewatch tune -e ruby -e jruby
	says "$output" "one command"
	run -2 pausewatch tune --goal p99 -e ruby
	says "$output" "needs --load"
	run -2 pausewatch tune --max-memory lots -e ruby
	says "$output" "takes a percentage"
}
