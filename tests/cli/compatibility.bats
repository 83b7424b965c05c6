#!/usr/bin/env bats
# Files of each format, which every later version must open. Never make them anew: add a folder instead.
load helpers

FORMAT_1=$ROOT/tests/fixtures/format-1
FORMAT_2=$ROOT/tests/fixtures/format-2

# Every value of the kept answer is still there. New keys may come, and sentences may change.
still_gives() {
	local kept=$1
	shift
	pausewatch "$@" --format json >now.json
	expect now.json --slurpfile kept "$kept" '. as $now | $kept[0] | del(.notes, .findings) |
		del(.. | objects | .description, .setting) | . as $old | [paths(scalars)] | length > 20 and
		all(. as $path | ($old | getpath($path)) as $was | ($now | getpath($path)) |
			if type == "number" then near($was; 1e-9) else . == $was end)'
}

@test "a recording of format 1 gives the same figures, lines and source" {
	still_gives "$FORMAT_1/report.json" report "$FORMAT_1/shop.pause"
	still_gives "$FORMAT_1/annotate.json" annotate "$FORMAT_1/shop.pause"
	says "$(pausewatch annotate "$FORMAT_1/shop.pause")" "share 60 garbage"
}

@test "a results file of format 1 gives the same verdicts" {
	still_gives "$FORMAT_1/compare.json" compare "$FORMAT_1/results.json"
}

@test "a recording of format 2 gives the same figures, memory, requests and allocations" {
	still_gives "$FORMAT_2/report.json" report "$FORMAT_2/shop.pause"
	still_gives "$FORMAT_2/annotate.json" annotate --by bytes "$FORMAT_2/shop.pause"
	says "$(pausewatch annotate --by bytes "$FORMAT_2/shop.pause")" "KEPT <<"
	[[ $(pausewatch report "$FORMAT_2/shop.pause") != *DAMAGED* ]]
}
