#!/usr/bin/env bats
# An attached process that calls exec, as puma does on a restart.
# shellcheck disable=SC2154
load helpers

@test "if the new program is no runtime, the recorder says so, and so does the recording" {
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

@test "it follows a process through two execs, with the workers that the new program forks" {
	needs_ptrace
	cat >server.rb <<-'END'
		$stdout.sync = true
		exec RbConfig.ruby, __FILE__, "new" if ARGV == ["wrapper"]
		puts $$
		$stdin.gets
		3.times { GC.start }
		exec "sh", "-c", 'exec "$0" server.rb wrapper', RbConfig.ruby if ARGV.empty?
		Process.wait(fork { 5.times { GC.start } })
	END
	for ruby in "${OUTER_RUBIES[@]}"; do
		start_waiting "$ruby" server.rb
		attach --children -p "$target"
		go
		eventually sh -c '[ "$(wc -l <out)" -eq 2 ] && grep -q pausewatch-stub "/proc/$0/maps"' "$target"
		eventually sh -c 'pausewatch report --details | grep "It called exec"'
		go
		wait "$recorder"
		run -1 grep "no longer recorded" summary
		[ "$(sqlite3 pausewatch.pause "SELECT pid = $target, count(*) FROM collections c
			JOIN processes p ON p.id = c.process WHERE cause = 'method' AND extent = 0
			GROUP BY p.id" | xargs)" = "1|3 1|3 0|5" ]
	done
}
