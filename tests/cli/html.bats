#!/usr/bin/env bats
# The HTML pages, in headless Chromium.
load helpers

# Leaves what the browser found in page.json. No page may log an error, ask for anything or overflow.
look_at() {
	node "$ROOT/tests/browser/look.mjs" "$1" >page.json
	expect page.json '.problems == [] and .phone_overflow <= 0 and (.injected | not)'
}

@test "a recording's charts hold its pauses, zoom together, and switch from CPU to GC" {
	pausewatch record --rate 251 -- ruby "$WORKLOADS/garbage.rb" 4000
	pausewatch report --format html -o page.html
	look_at page.html
	expect_report --slurpfile page page.json '.total.pauses as $pauses |
		(.total.longest_pauses[0].start_ms / 1000) as $longest | $page[0] |
		(["timeline", "percentiles", "utilisation", "causes", "longest"] - .sections == []) and
		(.charts | all(.rows > 1)) and
		(.charts[0] | .id == "pauses" and .rows == $pauses.count and (.largest | near($pauses.max_ms; 1e-3))) and
		(.revealed[0].window | .[0] < $longest and $longest < .[1]) and .revealed[0].window != .zoomed[0].window and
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
	expect page.json 'def majors: capture("\nmajor\t(?<count>[0-9]+)").count | tonumber;
		(.text | majors) as $all | (.first_process_text | majors) == $all - 9 and (.all_processes_text | majors) == $all'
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

# Every row of a Markdown table, on standard input, is on the page without its scripts.
page_has_rows() {
	grep '^| ' | tr -d '|\\█' | tr -s ' ' | sed 's/^ //; s/ $//' >rows
	[ "$(wc -l <rows)" -gt 5 ]
	jq -r .without_scripts page.json | tr -s '\t\n ' ' ' >shown
	while read -r row; do
		grep -qF -- "$row" shown || { echo "not on the page: $row" && return 1; }
	done <rows
}

@test "a report's page has the tables of the text, even without JavaScript" {
	pausewatch report --format html -o page.html "$ROOT/tests/fixtures/format-1/shop.pause"
	look_at page.html
	# The page's table of the longest pauses has one more column.
	pausewatch report --format markdown "$ROOT/tests/fixtures/format-1/shop.pause" |
		sed '/^| Longest/,/^$/d' | page_has_rows
}

@test "a comparison's page has the table of the text, with its remarks" {
	echo 'require "harness"; run_benchmark(1) { Integer(ENV["N"]).times { GC.start(full_mark: false) } }' >minors.rb
	pausewatch bench --rounds 2 --warmup 0 --bench 1 --format html -o page.html \
		-e 'a::N=50 ruby --disable-gems' -e 'b::N=4 ruby --disable-gems' minors.rb
	look_at page.html
	expect page.json '.text | test("collections/iter.*\\s+12.50..12.50.*exact repeat")'
	# On the page, the headings also hold the scale of the drawn ratios.
	pausewatch compare --format markdown | grep -v '^| metric' | page_has_rows
}

@test "a heap's page has its holders, and the name of a class stays text" {
	pausewatch heap --format html "$ROOT/tests/fixtures/heap/small.heap" >page.html
	look_at page.html
	expect page.json '.sections == ["holders", "classes"] and
		(.text | contains("Shop::CACHE (shared)") and contains("<script>alert(1)</script>"))'
}
