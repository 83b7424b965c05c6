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

# rounds_of A B: five files of ruby-bench's, in which the two sides have these results each time.
rounds_of() {
	local round
	for round in 1 2 3 4 5; do
		jq -n --argjson round $round "{ round: \$round, raw_data: { a: { x: $1 }, b: { x: $2 } } }" >round$round.json
	done
}

# counts SECONDS MINORS MAJORS MARK_MS: a result of one iteration.
counts() {
	echo "{ bench: [$1], gc_count_bench: [$2 + $3], gc_minor_count_bench: [$2], gc_major_count_bench: [$3],
		gc_marking_time_bench: [$4], gc_sweeping_time_bench: [10] }"
}

verdicts_are() {
	pausewatch compare --format json round?.json >table.json
	expect table.json --argjson wanted "$1" '.comparisons | map({ (.metric): .verdict }) | add |
		with_entries(select(.key | in($wanted))) == $wanted'
}

@test "a difference that one collection more or less could explain gets no verdict, and a larger one does" {
	rounds_of "$(counts 1.05 100 1 60)" "$(counts 1 50 0 10)"
	verdicts_are '{"time": null, "mark_per_iteration": null, "majors_per_iteration": null,
		"collections_per_iteration": "better"}'
	rounds_of "$(counts 2 100 6 60)" "$(counts 1 100 5 50)"
	verdicts_are '{"time": "better", "mark_per_iteration": null, "majors_per_iteration": null}'
	rounds_of "$(counts 1 100 10 100)" "$(counts 1 100 5 50)"
	verdicts_are '{"mark_per_iteration": "better", "majors_per_iteration": "better"}'
	rounds_of "$(counts 1 100 0 10)" "$(counts 1 100 1 60)"
	run -1 pausewatch compare --fail-if-worse majors_per_iteration:5 round?.json
	says "$output" "cannot check majors_per_iteration" "too few collections"
}

@test "a whole process that never collects is better, without an infinite ratio" {
	for n in 1 2 3 4; do
		pausewatch record -o "a$n" -- ruby --disable-gems -e "5.times { GC.start }; $n"
		pausewatch record -o "b$n" -- ruby --disable-gems -e "$n"
	done
	run -0 pausewatch compare --metric majors_per_iteration a? --vs b?
	says "$output" "n/a 0.008 better" "there is no ratio"
	run -1 pausewatch compare --fail-if-worse majors_per_iteration:5 b? --vs a?
	says "$output" "has risen from 0"
	run -1 grep -w inf <<<"$output"
}

@test "ruby-bench's Ractor counts are compared one by one" {
	echo '{"raw_data": {"a": {"x": {"bench": [4, 2, 9, 9], "bench_by_ractors": {"0": [4, 2], "4": [9, 9]},
		"gc_by_ractors": {"4": {"gc_count_bench": [30, 30]}}}},
		"b": {"x": {"bench": [1, 1, 18, 18], "bench_by_ractors": {"0": [1, 1], "4": [18, 18]},
		"gc_by_ractors": {"4": {"gc_count_bench": [15, 15]}}}}}}' >ractors.json
	pausewatch compare --format json ractors.json >table.json
	expect table.json '.geometric_means == [] and (.comparisons | map([.benchmark, .metric, .ratio])) ==
		[["x (0 Ractors)", "time", 3], ["x (4 Ractors)", "time", 0.5], ["x (4 Ractors)", "collections_per_iteration", 2]]'
}

@test "the zeros that ruby-bench writes for mark and sweep before Ruby 3.3 are unknown" {
	echo '{"bench": [1, 1], "gc_count_bench": [9, 9], "gc_marking_time_bench": [0, 0],
		"gc_sweeping_time_bench": [0, 0]}' >old.json
	pausewatch compare --format json old.json >table.json
	expect table.json '(.measurements | map(.metric)) == ["time", "collections_per_iteration"] and
		(.notes | any(test("Mark and sweep times are unknown")))'
}

@test "what Ractors hid in one process of a recording is left out, with the reason" {
	pausewatch record -o whole -- ruby --disable-gems -e 'GC.start; Process.wait(fork { GC.start })'
	hides_collections=64 hides_waits=128

	cp whole pausewatch.pause
	edit_recording "UPDATE processes SET sight = sight | $hides_waits WHERE id = 2"
	pausewatch compare --format json whole pausewatch.pause >table.json
	expect table.json '(.comparisons | map(.metric) | any(. == "mark_per_major") and all(test("pause|without") | not)) and
		(.notes | any(test("left out for pausewatch.pause.*Ractors wait")))'

	edit_recording "UPDATE processes SET sight = sight | $hides_collections WHERE id = 2"
	pausewatch compare --format json whole pausewatch.pause >table.json
	expect table.json '(.comparisons | map(.metric)) == ["time"] and (.notes | any(test("collections could not be seen")))'
}

@test "large JSON that is not results is refused in little memory" {
	ruby -e 'print "[", "[]," * 10_000_000, "[]]"' >arrays.json
	{ echo '{"kind": "pausewatch-bench", "runs":' && cat arrays.json && echo '}'; } >runs.json
	for file in arrays.json runs.json; do
		run -1 pausewatch compare $file
		says "$output" "cannot read $file"
		pausewatch bench --rounds 1 -e "sh -c '! pausewatch compare $file'"
		expect pausewatch-bench.json '.runs[0].peak_rss_bytes | . > 0 and . < 100e6'
	done
}
