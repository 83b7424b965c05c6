#!/usr/bin/env bats
# The HTML pages, in headless Chromium.
load helpers

# Leaves what the browser found in page.json. No page may log an error, ask for anything or overflow.
look_at() {
	node "$ROOT/tests/browser/look.mjs" "$1" >page.json
	expect page.json '.problems == [] and .phone_overflow <= 0 and (.injected | not)'
}

@test "a recording's charts hold its pauses, zoom together, and switch from CPU to GC" {
	pausewatch record --lines -- ruby "$WORKLOADS/garbage.rb" 4000
	pausewatch report --format html -o page.html
	look_at page.html
	expect_report --slurpfile page page.json '.total.pauses as $pauses | $page[0] |
		(["timeline", "percentiles", "utilisation", "causes", "longest"] - .sections == []) and
		(.charts | all(.rows > 1)) and
		(.charts[0] | .id == "pauses" and .rows == $pauses.count and (.largest | near($pauses.max_ms; 1e-3))) and
		.zoomed[0].window[0] > .charts[0].window[0] and .zoomed[0].window == .zoomed[1].window and
		(.text | contains("share 0 garbage")) and (.by_gc | contains("share 60 garbage")) and
		(. as $seen | .text | contains($seen.by_gc) | not)'
}

@test "text from the program stays text, and the picker narrows to one process" {
	pausewatch record -- ruby -e '$0 = "</script><img src=x onerror=window.injected=1><!--"
		GC.start; Process.wait(fork { 9.times { GC.start } })'
	pausewatch report --format html >page.html
	look_at page.html
	expect page.json '(.text | contains("</script><img")) and .first_process[0].rows < .charts[0].rows'
}

@test "processes are in one order on every chart, whichever has more of what" {
	pausewatch record -- ruby -e 'GC.start
		Process.wait(fork { Array.new(900_000) { Object.new }.clear; GC.start })
		kept = Array.new(100_000) { Object.new }; GC.start'
	edit_recording "UPDATE collections SET live_slots_after = 1 WHERE process = 2"
	pausewatch report --format html >page.html
	look_at page.html
	expect page.json '.charts[1:3] | map([.text | scan("pid [0-9]+")]) | .[0] == .[1] and (.[0] | length == 2)'
}

@test "a million pauses make a small page that keeps the longest" {
	awk 'BEGIN { for (i = 1; i <= 1000000; i++)
		printf "[%.3fs][info][gc] GC(%d) Pause Young (Normal) (G1 Evacuation Pause) 9M->%dM(64M) %.3fms\n",
			i / 10, i, i % 7, i == 654321 ? 77.7 : 1 + i * 7919 % 1000 / 100 }' >large.log
	pausewatch report --format html -o page.html large.log
	[ "$(stat -c %s page.html)" -lt 5000000 ]
	look_at page.html
	expect page.json '.charts[0] | .rows < 1000000 and (.largest | near(77.7; 1e-6))'
}

@test "sections without data are left out" {
	sed '/(Gen:/d' "$ROOT/tests/fixtures/logs/ghc.log" | pausewatch report --format html - >page.html
	look_at page.html
	expect page.json '.charts == [] and (.sections | index("kinds") and (index("timeline") or index("causes") | not))'
}

@test "a comparison shows its ratios and every round's iterations" {
	echo 'require "harness"; run_benchmark(1) { 50_000.times { Object.new } }' >objects.rb
	pausewatch bench --rounds 2 --warmup 1 --bench 3 --format html -o page.html \
		-e '<img src=x>::ruby' -e b::ruby objects.rb
	look_at page.html
	expect page.json '.charts[0].rows == 4 and (.text | contains("95% interval") and contains("<img src=x>"))'
}
