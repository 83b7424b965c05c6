#!/usr/bin/env bats
# Findings, on programs with a planted fault. tests/soak/findings runs all of them.
load helpers

check() {
	PATH=$BUILD:$PATH ruby "$ROOT/tests/tools/findings.rb" "$1"
}

# bats test_tags=long_in_target
@test "a sick Ruby gets its fault first, and the advice helps" {
	check '^ruby (explicit_gc|malloc_pressure|heap_still_growing|ignored_setting)'
}

# bats test_tags=long_in_target
@test "a sick JVM gets its fault first, and the advice helps" {
	check '^java (explicit_gc|humongous|leak)'
}

@test "a healthy program is told so, and a short one that it is too short" {
	run -0 pausewatch record -- ruby --disable-gems -e 'sleep 1.2'
	says "$output" "Nothing here is worth tuning" "GC took 0% of the time"
	expect_report '.findings | map([.code, .severity]) == [["healthy", "info"]]'
	pausewatch report --until 0.5s --format json >short.json
	expect short.json '.findings | map(.code) == ["too_short"]'
}

@test "without all the collections, no program is called healthy" {
	pausewatch record -- ruby --disable-gems -e 'sleep 1.2'
	edit_recording 'UPDATE processes SET missed_collections = 5'
	expect_report '.findings | map(.code) == ["not_judged"]'
}

@test "a log gets findings in every format, and the summary fits one screen" {
	for i in $(seq 0 19); do
		echo "[$((i + 1)).000s][info][gc] GC($i) Pause Full (System.gc()) 9M->8M(30M) 300.000ms"
	done >gc.log
	for format in text markdown; do
		says "$(pausewatch report --format $format gc.log)" "HIGH: Collections are forced" DisableExplicitGC
	done
	says "$(pausewatch report --format html gc.log)" "high</span> Collections are forced" DisableExplicitGC
	pausewatch report --format json gc.log >log.json
	expect log.json '.findings[0] | .code == "explicit_gc" and .settings == ["-XX:+DisableExplicitGC"] and
		(.most_gain | near(0.3; 0.05)) and ([.title, .evidence, .advice] | all(length > 10))'
	[ "$(pausewatch report gc.log | wc -l)" -le 24 ]
	says "$(pausewatch report --details gc.log)" "Longest, ms" "Pause length" "mutator utilisation"
}

@test "the settings in force are recorded, and nothing else of the environment" {
	RUBY_GC_MALLOC_LIMIT=20000000 SECRET=1 pausewatch record -- ruby -e '$0 = "x" * 3000; Process.wait(fork { GC.start })'
	expect_report '[.processes[].settings] == [["RUBY_GC_MALLOC_LIMIT=20000000"], ["RUBY_GC_MALLOC_LIMIT=20000000"]]'
	JAVA_TOOL_OPTIONS='-XX:NewRatio=3 -Dsecret=1' pausewatch record -- java -Xmx64m -XX:ErrorFile=x "$WORKLOADS/Collect.java" 1
	expect_report '.processes[0].settings == ["-XX:NewRatio=3", "-Xmx64m"]'
}

@test "majors that make the slowest requests are a finding, and those between requests are not" {
	for place in inside between slow_anyway; do
		pausewatch record -- ruby -e 'kept = Array.new(1_500_000) { [] }
			puts "name,start,end"
			100.times do |i|
				start = Time.now
				GC.start if i % 40 == 9 && ARGV[0] != "between"
				sleep 6 * (Time.now - start) if ARGV[0] == "slow_anyway"
				puts "page,#{start.to_f},#{Time.now.to_f}"
				GC.start if i % 40 == 9 && ARGV[0] == "between"
			end' $place >requests.csv
		pausewatch report --request-log requests.csv --format json >$place.json
	done
	expect inside.json '.findings | any(.code == "majors_in_requests")'
	expect between.json '.findings | all(.code != "majors_in_requests")'
	expect slow_anyway.json '.findings | all(.code != "majors_in_requests")'
}

@test "GHC's own count of parallel collections tells of idle workers, even where the cores were busy" {
	for parallel in 13002 0; do
		cat >summary <<-END
			   3,395,644,248 bytes allocated in the heap
			  Gen  0     13002 colls, $parallel par    0.583s   1.097s     0.0001s    0.0055s
			  Gen  1         2 colls,     0 par    0.000s   0.000s     0.0002s    0.0002s
			  INIT    time    0.001s  (  0.010s elapsed)
			  MUT     time    0.921s  (  1.924s elapsed)
			  GC      time    0.583s  (  1.097s elapsed)
			  Total   time    1.505s  (  3.031s elapsed)
		END
		pausewatch report -f json summary >report.json
		expect report.json --argjson n $parallel '.findings[0].code == if $n > 0 then "idle_gc_workers" else "low_productivity" end'
	done
}

@test "with samples of allocations, the advice names the line instead of asking for them" {
	printf 'kept = Array.new(400_000) { [] }\n100.times { String.new(capacity: 20_000_000) }\n' >copies.rb
	pausewatch record -- ruby --disable-gems copies.rb
	expect_report '.findings[] | select(.code == "malloc_pressure").advice | contains("record --allocations")'
	pausewatch record --allocations -- ruby --disable-gems copies.rb
	expect_report '.findings[] | select(.code == "malloc_pressure").advice |
		contains("copies.rb:2 allocates the most bytes") and (contains("record") | not)'
}

@test "advice starts from the setting in force, read as the runtime reads it" {
	RUBY_GC_MALLOC_LIMIT_MAX=20M RUBY_GC_OLDMALLOC_LIMIT=20_000_000 pausewatch record -- \
		ruby -w --disable-gems -e 'kept = Array.new(400_000) { [] }; 100.times { String.new(capacity: 20_000_000) }' 2>said
	says "$(<said)" RUBY_GC_MALLOC_LIMIT_MAX=20971520 "invalid string for RUBY_GC_OLDMALLOC_LIMIT"
	expect_report '.findings | INDEX(.code) | (.malloc_pressure.settings[0] == "RUBY_GC_MALLOC_LIMIT=83886080") and
		.ignored_setting.evidence == "RUBY_GC_OLDMALLOC_LIMIT=20_000_000: Ruby does not accept that value."'
}

@test "other JVMs are not given HotSpot's flags" {
	for i in $(seq 0 19); do
		echo "[$((i + 1)).000s] GC($i) Pause Full GC (java.lang.System.gc()) 9.00M->8.00M 300.000ms"
	done >graalvm.log
	run -0 pausewatch report --details graalvm.log
	says "$output" "Collections are forced"
	[[ $output != *-XX:* && $output != *-Xlog* && $output != *"pausewatch record"* ]]
}
