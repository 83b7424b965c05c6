#!/usr/bin/env bats
# Awkward Ruby programs do the same with us as without: output, exit status, the exceptions that
# arrive and the objects that stay alive. DIFFERENTIAL_ROUNDS repeats them; tests/soak/differential sets it.
# shellcheck disable=SC2154
load helpers

# Everything that puts code into the program.
EVERY_OPTION=(--requests --request-method 'Handler#serve' --request-method 'Late.serve' --lines --allocations --native --rate 2000)
PROGRAMS=("$WORKLOADS"/awkward/*.rb)

# each_case FUNCTION: calls it with a Ruby's command line. Each Ruby takes its JIT on every other program.
# The Rubies between the first and the last run a third of the programs, and all of them in the soak.
each_case() {
	local ruby program turn=0 jits
	for _ in $(seq "${DIFFERENTIAL_ROUNDS:-1}"); do
		for ruby in "${RUBIES[@]}"; do
			mapfile -t jits < <(jit_options "$ruby")
			for program in "${PROGRAMS[@]}"; do
				turn=$((turn + 1))
				[[ " ${OUTER_RUBIES[*]} " == *" $ruby "* ]] || ((turn % 3 == 0)) || continue
				echo "$ruby ${jits[turn % ${#jits[@]}]} $program"
				"$1" "$ruby" "${jits[turn % ${#jits[@]}]}" "$program"
			done
			turn=$((turn + 1))
		done
	done
}

# Prints the id of the program's process on descriptor 4, and starts the program at a line of input.
# Only the program's own streams and status go to the files NAME.out, NAME.err and NAME.status.
write_launcher() {
	echo 'IO.for_fd(4, autoclose: false).tap { |io| io.puts $$ }.flush; $stdin.gets' >gate.rb
	cat >launcher <<-'EOF'
		name=$1
		shift
		"$1" -r./gate.rb "${@:2}" <&0 4>&1 >"$name.out" 2>"$name.err" &
		wait $!
		echo $? >"$name.status"
	EOF
}

agrees_with_alone() {
	echo | bash launcher alone "$@" >/dev/null 2>&1
	[ -s alone.out ]
	diff alone.out recorded.out
	diff alone.err recorded.err
	diff alone.status recorded.status
	expect_report '.total.collections.count > 0'
}

launched() {
	echo | pausewatch record "${EVERY_OPTION[@]}" -- bash launcher recorded "$@" >/dev/null 2>summary
	agrees_with_alone "$@"
}

attached() {
	start_waiting bash launcher recorded "$@" 2>/dev/null
	attach "${EVERY_OPTION[@]}" --children -p "$(<out)"
	go
	wait "$recorder"
	wait "$target"
	agrees_with_alone "$@"
}

# bats test_tags=long_in_target
@test "launched, awkward programs do as they do alone" {
	write_launcher
	each_case launched
}

# bats test_tags=long_in_target
@test "attached, awkward programs do as they do alone" {
	needs_ptrace
	write_launcher
	each_case attached
}

# The first snapshot is sure to be taken. The others may find that the program has ended.
snapshotted() {
	start_waiting bash launcher snapshotted "$@" 2>/dev/null
	pausewatch heap -p "$(<out)" >/dev/null
	go
	for _ in 1 2; do
		pausewatch heap -p "$(<out)" &>/dev/null || true
	done
	wait "$target"
	echo | bash launcher alone "$@" >/dev/null 2>&1
	[ -s alone.out ]
	diff alone.out snapshotted.out
	diff alone.err snapshotted.err
	diff alone.status snapshotted.status
}

# bats test_tags=long_in_target
@test "while snapshots are taken, awkward programs do as they do alone" {
	needs_ptrace
	write_launcher
	local RUBIES=("${OUTER_RUBIES[@]}")
	each_case snapshotted
}

# bats test_tags=long_in_target
@test "a program that looks out for children, locks and sockets notices no snapshot" {
	needs_ptrace
	for ruby in "${RUBIES[@]}"; do
		start_waiting "$ruby" "$WORKLOADS/watchful.rb"
		for _ in 1 2 3 4 5; do
			pausewatch heap -p "$target" >/dev/null
		done
		go
		wait "$target"
		diff <(echo | "$ruby" "$WORKLOADS/watchful.rb" | tail -n +2) <(tail -n +2 out)
		[ "$(tail -1 out)" = "noticed: nothing" ]
	done
}
