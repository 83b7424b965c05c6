#!/usr/bin/env bats
# What holds for every format of log.
load helpers

@test "every filled cell of expected.tsv matches" {
	needs_shared_logs
	wrong=0
	while IFS='|' read -r file _ _ count total max _; do
		[[ $file == */* && $file != ruby-bench/* && -n $count$total$max ]] || continue
		pausewatch report --format json "$SHARED_LOGS/$file" >report.json
		expect report.json --arg file "$file" --argjson count "${count:-null}" --argjson total "${total:-null}" \
			--argjson max "${max:-null}" '($file | startswith("ghc/")) as $ghc | .total |
			(.by_kind.sync.pauses // {}) as $syncs |
			($count == null or $count == (if $ghc then .collections.count else .pauses.count end)) and
			($total == null or (.pauses.total_ms - ($syncs.total_ms // 0) | near($total; 0.005))) and
			($max == null or ([if $syncs.count then .by_kind.minor, .by_kind.major else . end |
				.pauses.max_ms] | max | near($max; 0.005)))' >/dev/null || {
			echo "$file: expected $count $total $max, got $(jq -c '.total.pauses' report.json)"
			wrong=1
		}
	done < <(tr '\t' '|' <"$SHARED_LOGS/expected.tsv")
	[ "$wrong" -eq 0 ]
}

@test "every row of wild/expected.tsv matches" {
	needs_shared_logs
	cd "$SHARED_LOGS/wild"
	json=$BATS_TEST_TMPDIR/report.json
	rows=0
	while IFS='|' read -r names count total max processes elapsed missed refusal _; do
		echo "$names"
		read -ra files <<<"$names"
		rows=$((rows + 1))
		if [ -n "$refusal" ]; then
			run -1 pausewatch report "${files[@]}"
			says "$output" "$refusal"
			continue
		fi
		pausewatch report --format json "${files[@]}" >"$json"
		expect "$json" "(.processes | length) == ${processes:-(.processes | length)} and (.total |
			(.pauses | .count == $count and (.total_ms | near($total; 1e-5)) and (.max_ms | near($max; 1e-5))) and
			.collections.missed == ${missed:-.collections.missed} and
			(${elapsed:-null} as \$s | \$s == null or (.elapsed_ms / 1000 - \$s | fabs) < 0.1))"
	done < <(tail -n +2 expected.tsv | tr '\t' '|')
	[ "$rows" -gt 20 ]
}

figures() {
	pausewatch report --format json "$@" | jq -S '.total | [.collections, .pauses, .elapsed_ms, .own]'
}

@test "a log reads the same however it was saved" {
	for log in "$ROOT"/tests/fixtures/logs/*.log; do
		figures "$log" >clean
		jq -e '.[0].count > 0' clean
		while read -r change; do
			echo "$log: $change"
			sh -c "$change" <"$log" | figures - | diff clean -
		done <<-'EOF'
			gzip
			zstd -q
			sed 's/$/\r/'
			printf '\357\273\277'; cat
			sed 's/$/\r/' | iconv -t UTF-16
			iconv -t UTF-16BE | gzip
			sed 's/ /\xc2\xa0/g; s/^/    /'
			sed 's/.*/\x1b[1;32m&\x1b[0m/'
			awk '{ print } NR % 7 == 0 { print "GET /orders/17 took 12.5ms" }'
			sed 's/^/2026-03-01T10:00:00.123456789Z /'
			sed 's/^/2026-03-01T10:00:00.123456789Z stdout F /'
			sed 's/^/web-1  | /'
			sed 's|^|[pod/web-7d9/app] |'
			sed 's/^/Mar  1 10:00:00 host app[4211]: /'
			jq -Rc '{log: (. + "\n"), stream: "stdout"}'
			head -c 3000000 /dev/zero; cat
		EOF
	done
}

@test "decimal commas read like points" {
	for name in jvm-unified go v8; do
		figures "$ROOT/tests/fixtures/logs/$name.log" >clean
		sed -E 's/([0-9])\.([0-9])/\1,\2/g' "$ROOT/tests/fixtures/logs/$name.log" | figures - | diff clean -
	done
}

@test "a GC-like line that is not understood is counted, with its number" {
	line=$(grep -n 'Pause Young.*ms$' "$ROOT/tests/fixtures/logs/jvm-unified.log" | sed -n '3s/:.*//p')
	sed "${line}s/[0-9.]*ms$/?ms/" "$ROOT/tests/fixtures/logs/jvm-unified.log" >odd.log
	says "$(pausewatch report odd.log)" "1 GC-like line was not understood" "line $line"
}

@test "--since and --until cut a log into parts that add up" {
	log=$ROOT/tests/fixtures/logs/jvm-unified.log
	cut=$(pausewatch report --format json "$log" | jq '.total.longest_pauses[0].start_ms / 1000 - 0.00001')
	[ $(($(figures --until "$cut" "$log" | jq '.[1].count') + $(figures --since "$cut" "$log" | jq '.[1].count'))) \
		-eq "$(figures "$log" | jq '.[1].count')" ]
}

@test "an unknown file, an absurd line and an absurd expansion are refused" {
	run -1 pausewatch report "$ROOT/LICENSE"
	says "$output" JVM GHC Go V8
	run -1 pausewatch report <(head -c 5000000 /dev/zero | tr '\0' x)
	says "$output" "longer than 1 MiB"
	run -1 pausewatch report <(yes '' | head -c 200M | zstd -q)
	says "$output" "expands more than"
}

@test "a compressed log that is cut off keeps what is whole, and says so" {
	gzip <"$ROOT/tests/fixtures/logs/jvm-unified.log" | head -c -300 >cut.gz
	says "$(pausewatch report cut.gz)" "GC took" "cut off"
}
