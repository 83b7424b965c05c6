#!/usr/bin/env bats
# The manual against itself and the product. tests/release/docs runs its commands.
load helpers

FIXTURES=$ROOT/tests/fixtures

check() {
	ruby --disable-gems "$ROOT/tests/tools/check_docs.rb" "$@"
}

# documented HEADING JSON...
documented() {
	check keys "$ROOT/docs/json.md" "$@"
}

@test "the checks of the docs find a broken link, a lost message and an undocumented key" {
	# shellcheck disable=SC2016
	printf '%s\n' '## One' '[a](#one) [b](#two) [c](gone.md) `known`' '| `still ... here` |' '| `gone` |' \
		'## Other' '`new`' >page.md
	run -1 check links page.md
	[ "$output" = $'page.md: nothing at #two\npage.md: nothing at gone.md#' ]
	echo '"still %s" " here"' >source.c
	run -1 check messages page.md source.c
	[ "$output" = "no such message: gone" ]
	echo '{"known": [{"new": 1}]}' >out.json
	run -1 check keys page.md One out.json
	[ "$output" = 'out.json: new is not under "One"' ]
}

@test "every link in the docs leads to a file and a heading" {
	check links "$ROOT"/*.md "$ROOT"/docs/*.md "$ROOT"/docs/commands/*.md
}

@test "every page of the docs is in the README, and every page that the code names exists" {
	cd "$ROOT"
	for page in docs/*.md docs/commands/*.md; do
		grep -qF "]($page" README.md || { echo "$page is not in the README" && false; }
	done
	grep -rhoE 'docs/[a-z/-]+\.md' src agents harness examples benchmarks scripts tests/{release,soak} | xargs ls
}

@test "every message on the troubleshooting page is in the source" {
	mapfile -t sources < <(find "$ROOT/src" -name '*.[ch]')
	check messages "$ROOT/docs/troubleshooting.md" "${sources[@]}"
}

@test "every key of the JSON of report, annotate and export is documented" {
	echo 'class Shop; def self.work = Array.new(50_000) { |i| i.to_s }.join; end
		4.times { Shop.work; GC.start }; GC.compact' >shop.rb
	pausewatch record --rate 2000 --allocations --native --request-method Shop.work -- ruby --disable-gems shop.rb
	pausewatch report -f json >report.json
	expect report.json '.profile.cpu and .profile.objects and .collector_functions[0] and .slowest_requests[0]'
	pausewatch record -o ractors.pause -- "${RUBIES[-1]}" -W0 --disable-gems -e '
		Ractor.new { GC.start }.then { _1.respond_to?(:join) ? _1.join : _1.take }; GC.start'
	java '-Xlog:gc*,safepoint:file=jvm.log' -Xmn2m -m jdk.compiler/com.sun.tools.javac.Main -d . "$WORKLOADS/Churn.java"
	others=(ractors.pause jvm.log "$FIXTURES"/logs/*.{log,eventlog})
	pausewatch report -f json "${others[@]}" >others.json
	expect others.json 'any(.processes[]; .stopped.safepoints) and any(.processes[]; .own.mutator)'
	pausewatch annotate -f json --app . >annotate.json
	pausewatch export -f trace pausewatch.pause "${others[@]}" >trace.json
	documented report report.json others.json
	documented annotate annotate.json
	documented export trace.json
}

@test "every key of the JSON of heap is documented" {
	pausewatch heap -f json "$FIXTURES/heap/small.heap" >snapshot.json
	pausewatch heap -f json "$FIXTURES/heap/retain.hp" >bands.json
	documented heap snapshot.json bands.json
}

@test "every key of the JSON of bench, compare and tune is documented" {
	echo 'require "harness"; run_benchmark(1) { Array.new(ENV.fetch("N", 9).to_i) { +"" }; GC.start }' >work.rb
	echo 'exit 1' >fails.rb
	ruby='ruby --disable-gems'
	quick=(--warmup 1 --bench 3 -f json -e "a::$ruby")
	run -1 --separate-stderr pausewatch bench "${quick[@]}" --rounds 2 --native --allocations -o results.json \
		-e "b::N=20000 $ruby" work.rb fails.rb
	echo "$output" >two.json
	expect two.json '.comparisons[0] and .heap_pools[0] and .allocation_changes[0] and .failures[0]'
	pausewatch bench "${quick[@]}" --rounds 2 --native work.rb >one.json
	pausewatch compare -f ruby-bench results.json >ruby-bench.json
	pausewatch tune "${quick[@]}" --rounds 3 --budget 20s work.rb >tune.json
	documented "compare and bench" two.json one.json
	documented "The results file" results.json
	documented "ruby-bench's JSON" ruby-bench.json
	documented tune tune.json
}
