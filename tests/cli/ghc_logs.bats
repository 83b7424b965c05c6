#!/usr/bin/env bats
# `ghc-stats` and `report` on GHC's statistics, checked against the runtime and the old script.
load helpers

line_for() {
	pausewatch ghc-stats --stdout "$SHARED_LOGS/ghc/$1" 2>/dev/null
}

@test "ghc-stats prints its line on stderr" {
	needs_shared_logs
	pausewatch ghc-stats "$SHARED_LOGS/ghc/ghc9.0.2-map.trace.txt" >out 2>err
	[ ! -s out ]
	[ "$(cat err)" = "<<ghc: 136770424 bytes, 131 GCs, 4298611/11328552 avg/max bytes residency (11 samples), 30M in use, 0.000 INIT (0.000 elapsed), 0.206 MUT (0.205 elapsed), 0.269 GC (0.271 elapsed) :ghc>>" ]
}

@test "ghc-stats agrees with the old script on each count and time that it filled" {
	needs_shared_logs
	local file old field line
	while IFS=$'\t' read -r file old _; do
		line=$(line_for "${file#ghc/}" | tail -n 1)
		while read -r field; do
			[[ $line == *" $field"* ]] || { echo "$file: no $field in $line" && false; }
		done < <(grep -oE '[0-9]+( bytes,| GCs|M in use)|[0-9.]+ [A-Z]+ \([0-9.]+ elapsed' <<<"$old")
	done < <(tail -n +2 "$SHARED_LOGS/ghc-lines.tsv")
}

@test "residency from rows is what +RTS -t gives, with one generation or three" {
	needs_shared_logs
	for name in ghc9.0.2-G1 ghc9.0.2-G3; do
		[ "$(line_for "$name.trace.txt" | cut -d, -f2,3)" = \
			"$(grep '<<ghc' "$SHARED_LOGS/ghc/$name.oneline.txt" | cut -d, -f2,3)" ]
	done
}

@test "each run gets a line" {
	needs_shared_logs
	[ "$(line_for ghc9.0.2-three-runs.summary.txt | wc -l)" = 3 ]
}

@test "missing fields warn and stay empty, and INIT's elapsed time loses its sign" {
	printf '%s\n' '1,024 bytes allocated in the heap' 'INIT  time 0.01s ( -0.02s elapsed)' \
		'MUT   time 1.50s ( 1.60s elapsed)' 'GC    time 0.30s ( 0.4' >stats
	run -0 pausewatch ghc-stats stats
	[ "$output" = "$(printf 'Warning: %s not found in stats file\n' GCs GcTime GcElapsed)
<<ghc: 1024 bytes,  GCs, 0/0 avg/max bytes residency (0 samples), M in use, 0.01 INIT (0.02 elapsed), 1.50 MUT (1.60 elapsed),  GC ( elapsed) :ghc>>" ]
}

@test "an unreadable file is an error" {
	run -1 pausewatch ghc-stats absent
	[[ $output == *"cannot open absent"* ]]
}

@test "a summary cut between its generations gives no count" {
	needs_shared_logs
	sed '/Gen  1/,$d' "$SHARED_LOGS/ghc/ghc9.0.2-map.summary.txt" >stats
	run -0 pausewatch ghc-stats stats
	[[ $output == *"bytes,  GCs"* ]]
}

@test "only rows of the oldest generation are major" {
	needs_shared_logs
	[ "$(pausewatch report -f csv "$SHARED_LOGS/ghc/ghc9.0.2-G3.trace.txt" | grep -c ,major,)" = 6 ]
	[ "$(pausewatch report -f csv "$SHARED_LOGS/ghc/ghc9.0.2-G1.trace.txt" | grep -c ,major,)" = 19 ]
}

@test "an oldest generation that shows late, and a damaged row, each get a note" {
	for second in $(seq 100); do
		echo "1000 200 300 0.001 0.001 $second.000 $second.000 0 0 (Gen: $((second / 50)))"
	done >stats
	echo '0.001 101.000 101.000 0 0 (Gen: 0)' >>stats
	run -0 pausewatch report -f json stats
	[[ $output == *"wrong kind"* && $output == *"the first is line 101"* ]]
}

@test "a summary that is cut inside its first number has no allocation" {
	sed -n '/bytes allocated in the heap/,$p' "$ROOT/tests/fixtures/logs/ghc.log" | sed '1s/^ *//' >whole
	pausewatch report -f json whole >whole.json
	expect whole.json '.total.own.allocated_bytes > 1e6'
	sed '1s/^[0-9]*,//' whole | pausewatch report -f json - >cut.json
	expect cut.json '.total.own.allocated_bytes == null and .total.collections.count > 0'
}

@test "a log that rounds most pauses to 0 gives no utilisation" {
	for pause in 0.000 0.002; do
		{
			echo '    Alloc    Copied     Live     GC     GC      TOT      TOT  Page Flts'
			for i in $(seq 10 99); do
				echo "  1044104    295256    354072  $pause  $pause    0.${i}0    0.${i}0    0    0  (Gen:  0)"
			done
		} >"$pause.log"
		pausewatch report --format json "$pause.log" >"$pause.json"
	done
	expect 0.000.json '.total.utilisation | all(.minimum == null)'
	expect 0.002.json '.total.utilisation[] | select(.window_ms == 100).minimum == 0.8'
	says "$(pausewatch report --details 0.000.log)" "rounds most pauses to 0"
}
