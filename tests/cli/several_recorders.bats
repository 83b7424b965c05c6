#!/usr/bin/env bats
# A second recorder beside a running one: each sees all that it asked for, whichever leaves first.
# shellcheck disable=SC2154
load helpers

setup_file() {
	needs_ptrace
}

# For each line of input it runs bytes.rb, which takes 306 MB from malloc, and prints GC.count.
PHASES='$stdout.sync = true; puts $$; script = ARGV.shift; ARGV << "300"
	class Object; def phase(script) = load(script); end
	loop { $stdin.gets; phase(script); puts GC.count }'
EVERYTHING=(--rate 251 --allocations --request-method 'Object#phase')

run_phase() {
	local lines
	lines=$(wc -l <out)
	go
	eventually sh -c "[ \$(wc -l <out) -gt $lines ]"
}

stop_recorder() {
	kill -INT "$1"
	wait "$1"
}

# saw_phases FILE COUNT: the recording has all of so many phases.
saw_phases() {
	pausewatch report --format json "$1" >report.json
	expect report.json --argjson phases "$2" '.requests[0].count == $phases and
		(.processes[0] | .dropped_events == 0 and .collections.count == .own.count)'
	run -1 grep -E 'not_sampled|sampling_stopped' < <(sqlite3 "$1" 'SELECT code FROM coded_notes')
	shares_hold bytes.rb bytes 5 self --by bytes "$1"
	expect lines.json --argjson phases "$2" \
		'[.lines[] | select(.file | endswith("bytes.rb")).self] | add | near($phases * 306e6; 0.07)'
	pausewatch annotate --by cpu --format json "$1" >lines.json
	expect lines.json 'any(.lines[]; (.file | endswith("bytes.rb")) and .self > 0)'
}

@test "two attached recorders each get everything, and the second outlasts the first" {
	for ruby in "${OUTER_RUBIES[@]}"; do
		start_waiting "$ruby" -e "$PHASES" "$WORKLOADS/bytes.rb"
		attach "${EVERYTHING[@]}" -o first -p "$target"
		first=$recorder
		run_phase
		attach "${EVERYTHING[@]}" -o second -p "$target"
		run_phase
		stop_recorder "$first"
		run_phase
		stop_recorder "$recorder"
		run_phase
		saw_phases first 2
		saw_phases second 2
	done
}

@test "a recorder comes and goes beside the one that launched the process" {
	for ruby in "${OUTER_RUBIES[@]}"; do
		start_waiting pausewatch record "${EVERYTHING[@]}" -o first -- "$ruby" -e "$PHASES" "$WORKLOADS/bytes.rb" 2>launched
		attach "${EVERYTHING[@]}" -o second -p "$(<out)"
		run_phase
		stop_recorder "$recorder"
		run_phase
		kill "$target"
		reap "$target"
		saw_phases first 2
		saw_phases second 1
	done
}

@test "four recorders may be attached, and a place that is given up is used again" {
	start_waiting ruby -e '$stdout.sync = true; puts $$; loop { $stdin.gets; GC.start; puts }'
	for number in 1 2 3 4; do
		attach -o "$number" -p "$target"
	done
	run -1 pausewatch record -o refused -p "$target"
	says "$output" "4 other pausewatch processes are attached"
	[ ! -e refused ]
	run_phase
	stop_recorder "$recorder"
	attach -p "$target"
	run_phase
	stop_recorder "$recorder"
	[ "$(grep -c pausewatch-stub "/proc/$target/maps")" -eq 4 ]
	expect_report '.total.collections.major == 1'
	eventually sh -c 'pausewatch report --format json 1 | jq -e ".total.collections.major == 2"'
}
