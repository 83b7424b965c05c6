#!/usr/bin/env bats
# Files of format 1, which every later version must open. Never make them anew: add a folder instead.
load helpers

FORMAT_1=$ROOT/tests/fixtures/format-1

# Every value of the kept answer is still there. New keys may come, and sentences may change.
still_gives() {
	local kept=$1
	shift
	pausewatch "$@" --format json >now.json
	expect now.json --slurpfile kept "$FORMAT_1/$kept" '. as $now | $kept[0] | del(.notes) |
		del(.. | objects | .description, .setting) | . as $old | [paths(scalars)] | length > 20 and
		all(. as $path | ($old | getpath($path)) as $was | ($now | getpath($path)) |
			if type == "number" then near($was; 1e-9) else . == $was end)'
}

@test "a recording of format 1 gives the same figures, lines and source" {
	still_gives report.json report "$FORMAT_1/shop.pause"
	still_gives annotate.json annotate "$FORMAT_1/shop.pause"
	says "$(pausewatch annotate "$FORMAT_1/shop.pause")" "share 60 garbage"
}

@test "a results file of format 1 gives the same verdicts" {
	still_gives compare.json compare "$FORMAT_1/results.json"
}
