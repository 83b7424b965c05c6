#!/usr/bin/env bats
# An attached process that calls exec, as puma does on a restart.
# shellcheck disable=SC2154
load helpers

@test "the recorder says that the process called exec, and so does the recording" {
	needs_ptrace
	start_waiting ruby -e '$stdout.sync = true; puts $$; gets; GC.start; exec "sleep", "600"'
	attach -p "$target"
	go
	wait "$recorder"
	[ "$(grep -c "process $target called exec" summary)" -eq 1 ]
	says "$(pausewatch report)" "called exec" "attach again with -p $target"
}

@test "a child that runs a command is not taken for a restart" {
	needs_ptrace
	start_waiting ruby -e '$stdout.sync = true; puts $$; gets; Process.wait(fork { GC.start; exec "sleep", "0.2" })'
	attach -p "$target"
	go
	wait "$recorder"
	run -1 grep "called exec" summary
}
