#!/usr/bin/env bats
load helpers

@test "files from several runs are pooled, and the same file cannot count twice" {
	for file in one two; do
		pausewatch bench --rounds 2 -o $file.json -e a::true -e b::true
	done
	pausewatch compare --format json one.json two.json >table.json
	expect table.json '.comparisons[0].rounds == 4'
	cp one.json again.json
	run -1 pausewatch compare one.json again.json
	says "$output" "cannot count twice"
}

@test "a damaged or newer results file is refused, and a reformatted one is not" {
	pausewatch bench --rounds 2 -o saved.json -e a::true -e b::true >table
	jq -S . saved.json | pausewatch compare - | diff - table
	run -1 pausewatch compare <(jq '.runs[0].iterations.time_ms[0] += 1' saved.json)
	says "$output" checksum
	run -1 pausewatch compare <(jq '.format = 2' saved.json)
	says "$output" "newer pausewatch"
	run -1 pausewatch compare <(head -c 200 saved.json)
	says "$output" "damaged"
}

@test "averages keep their digits" {
	echo '{"raw_data": {"a": {"x": {"bench": [1, 1, 1], "gc_marking_time_bench": [1, 0, 0]}},
		"b": {"x": {"bench": [1], "gc_marking_time_bench": [0.35]}}}}' >small.json
	says "$(pausewatch compare small.json)" "mark ms/iter 0.333 0.350"
}

@test "ruby-bench's files give its ratios, and no verdict from one process a side" {
	needs_shared_logs
	file=$SHARED_LOGS/ruby-bench/gc-default.json
	pausewatch compare --format json "$file" >table.json
	expect table.json --slurpfile theirs "$file" '
		($theirs[0].raw_data | map_values(.binarytrees.bench | add / length)) as $means |
		(.comparisons[0].ratio | near($means.interp / $means.yjit; 1e-9)) and
		(.comparisons | all(.verdict == null and .low == null)) and (.notes | any(test("no verdict")))'
	for file in "$SHARED_LOGS"/ruby-bench/*.json; do
		says "$(pausewatch compare "$file")" "time ms"
	done
}

@test "two sets of recordings are compared, a file a sample" {
	for n in 1 2 3 4; do
		pausewatch record -o "a$n" -- ruby --disable-gems -e "$((40 + n)).times { GC.start }"
		pausewatch record -o "b$n" -- ruby --disable-gems -e "$((20 + n)).times { GC.start }"
	done
	pausewatch compare --format json a? --vs b? >table.json
	expect table.json '.comparisons[] | select(.metric == "majors_per_iteration") |
		.baseline_mean == 42.5 and .candidate_mean == 22.5 and .verdict == "better"'
	says "$(pausewatch compare a1 b1)" "no verdict is possible"
}

@test "times from runs that may not have taken turns get a note on the machine's drift" {
	for name in a1 b1 a2 b2; do
		pausewatch record -o $name -- ruby --disable-gems -e GC.start
	done
	says "$(pausewatch compare a? --vs b?)" "Alternate the runs"
	pausewatch compare --metric majors_per_iteration,allocations a? --vs b? >counts
	pausewatch compare "$ROOT/tests/fixtures/format-1/results.json" >paired
	run -1 grep Alternate counts paired
}

@test "results read the same with a byte order mark, in UTF-16, and compressed" {
	saved=$ROOT/tests/fixtures/format-1/results.json
	pausewatch compare "$saved" >table
	{ printf '\xef\xbb\xbf' && jq . "$saved" | sed 's/$/\r/'; } | pausewatch compare - | diff - table
	iconv -t UTF-16 "$saved" | pausewatch compare - | diff - table
	zstd -q <"$saved" | pausewatch compare - | diff - table
	gzip <"$saved" >saved.gz
	run -1 pausewatch compare "$saved" saved.gz
	says "$output" "cannot count twice"
}
