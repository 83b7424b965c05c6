#!/usr/bin/env bats
# `record -- COMMAND` follows the command wherever it goes, and stays out of its way.
# shellcheck disable=SC2154
load helpers

@test "stdin, stdout, stderr and the exit status are the program's" {
	run -7 --separate-stderr pausewatch record -- ruby -e 'print $stdin.read; warn "mine"; exit 7' <<<in
	[ "$output" = in ]
	[ "${stderr_lines[0]}" = mine ]
}

@test "the program gets no descriptor, signal state, thread or name from us" {
	look='p Dir.children("/proc/self/fd").size, Object.constants.size, global_variables.size,
		File.read("/proc/self/status").scan(/^(?:Sig(?:Blk|Ign|Cgt)|Threads).*/), Process.getrlimit(:NOFILE)'
	env --ignore-signal=HUP,CHLD ruby -e "$look" >alone
	env --ignore-signal=HUP,CHLD pausewatch record -- ruby -e "$look" >recorded
	diff alone recorded
}

@test "systemd's sockets and watchdog are the program's, if they were meant for us" {
	# shellcheck disable=SC2016
	check='echo $((LISTEN_PID == $$)) $((WATCHDOG_PID == $$))'
	[ "$(sh -c 'LISTEN_PID=$$ WATCHDOG_PID=$$ exec pausewatch record -- sh -c "$0"' "$check")" = "1 1" ]
	[ "$(LISTEN_PID=1 WATCHDOG_PID=1 pausewatch record -- sh -c "$check")" = "0 0" ]
}

@test "a death by signal is passed on as one" {
	run ruby -e 'system(*ARGV); p $?.termsig' pausewatch record -- ruby -e 'GC.start; Process.kill(:KILL, $$)'
	[ "${lines[-1]}" = 9 ]
	says "$output" "GC took"
}

@test "a signal reaches the program once, whether sent to us or to the group" {
	background setsid pausewatch record -- ruby -e '
		$stdout.sync = true
		trap(:USR1) { puts "usr1" }
		trap(:TERM) { exit 5 }
		puts "ready"
		sleep' >out
	eventually grep ready out
	kill -USR1 $!
	eventually grep usr1 out
	kill -USR1 -- -$!
	sleep 0.3
	kill -TERM $!
	reap $!
	[ "$status" -eq 5 ]
	[ "$(grep -c usr1 out)" -eq 2 ]
}

@test "on a terminal, Ctrl-Z and fg work, and Ctrl-C still gives the summary" {
	cat >program.rb <<-'EOF'
		GC.start
		puts "tty #{[$stdin, $stdout, $stderr].all?(&:tty?)}"
		puts "read #{gets}"
		sleep
	EOF
	run -0 ruby -rpty -rexpect -e '
		PTY.spawn({ "PS1" => "$ " }, *%w[env --default-signal bash --norc -i]) do |screen, keys, pid|
			[["pausewatch record -- ruby program.rb\n", "tty true"], ["\C-z", "Stopped"], ["fg\n", "program.rb"],
			 ["hello\n", "read hello"], ["\C-c", "GC took"], ["echo status $?\n", "status 130"]].each do |typed, shown|
				keys.write(typed)
				screen.expect(shown, 30) or abort "never saw #{shown}"
			end
		ensure
			Process.kill(:KILL, pid)
		end'
}

@test "a missing command exits 127 and leaves the previous recording" {
	echo previous >pausewatch.pause
	run -127 pausewatch record -- no-such-command
	says "$output" "cannot run no-such-command"
	[ "$(cat pausewatch.pause*)" = previous ]
	run -126 pausewatch record -- /
}

@test "wrong usage exits 2" {
	run -2 pausewatch
	run -2 pausewatch record
	run -2 pausewatch record --duration soon -- true
	run -2 pausewatch record --max-size 1 -- true
	run -2 pausewatch report --format xml
}

@test "the user's RUBYOPT is kept" {
	echo 'MINE = 1' >mine.rb
	RUBYOPT="w -I. -rmine" run -0 --separate-stderr pausewatch record -- ruby -e 'p [$VERBOSE, MINE]'
	[ "$output" = "[true, 1]" ]
	expect_report '.processes | length == 1'
}

@test "it works through a shell script and bundle exec" {
	touch Gemfile
	echo 'bundle exec ruby -e "9.times { GC.start }"' >script
	chmod +x script
	pausewatch record -- ./script
	expect_report '.processes | length == 2 and .[0].pid == .[1].pid and .[0].ending == "exec" and
		.[1].collections.major >= 9 and .[0].start_ms + .[0].elapsed_ms <= .[1].start_ms + 1e-6'
}

@test "32 forked workers each get an entry, with their title and their own counts" {
	for ruby in "${RUBIES[@]}"; do
		"$BUILD/pausewatch" record -- "$ruby" -e '
			32.times do |n|
				fork do
					before = GC.count
					$0 = "worker #{n}"
					(n % 4 + 1).times { GC.start }
					$stdout.syswrite(%({"pid":#{$$},"title":"#{$0}","count":#{GC.count - before}}\n))
					exit! if n.odd?
				end
			end
			system("true")
			Process.waitall' >workers.json
		expect_report --slurpfile workers workers.json '
			.processes[0].pid as $parent | (.processes[1:] | all(.parent_pid == $parent)) and
			(.processes[1:] | map({pid, title, count: .collections.count}) | sort) == ($workers | sort) and
			.total.collections.count == (.processes | map(.collections.count) | add)'
	done
}

@test "an entry ends when its process runs exec" {
	pausewatch record -- ruby -e 'GC.start; exec "sleep", "2"'
	expect_report '.processes[0] | .ending == "exec" and .collections.major >= 1 and .elapsed_ms < 1900'
}

@test "a daemon is named at the end, and runs on" {
	mkfifo go
	run -0 pausewatch record -- ruby -e 'Process.daemon(true); File.write("pid", $$); File.read("go")
		GC.start; File.write("done", "")' 3>&-
	eventually test -s pid
	started+=("$(<pid)")
	says "$output" "process $(<pid)" "--wait-all"
	echo >go
	eventually test -e "done"
}

@test "--wait-all waits for daemons, and for a Ruby that has yet to start" {
	pausewatch record --wait-all -- ruby -e 'Process.daemon; sleep 0.5; 7.times { GC.start }'
	expect_report '.processes[-1] | .ending == "exit" and .collections.major == 7'
	pausewatch record --wait-all -- sh -c '(sleep 0.3; ruby -e "7.times { GC.start }") &'
	expect_report '.processes[0].collections.major >= 7'
}

@test "--duration ends the recording, and the program runs on" {
	run -3 pausewatch record --duration 1 -- ruby -e 'GC.start
		GC.start while File.read("/proc/self/maps").include?("pausewatch-ring"); exit 3'
	expect_report '.processes[0] | .ending == "detach" and .collections.missed == 0'
}

@test "without a supported runtime it says so, and not 0 collections" {
	run -0 pausewatch record -- true
	says "$output" "No supported runtime" "RUBYOPT"
	[[ $output != *"0 collections"* ]]
	expect_report '.processes == []'
}

@test "a JRuby child is not broken" {
	run -0 pausewatch record -- ruby -e 'exit system("jruby", "--dev", "--disable-gems", "-e", "puts 6 * 7")'
	says "$output" 42 "jruby is not CRuby"
	[[ $output != *"Picked up"* ]]
}

@test "an old Ruby is left alone, and the summary says why" {
	echo 'Object.send(:remove_const, :RUBY_VERSION); RUBY_VERSION = "2.7.8"' >old.rb
	run -0 pausewatch record -- ruby -r./old.rb -e ''
	says "$output" "No supported runtime" "Ruby 2.7.8 is too old"
}

@test "a child that dropped its privileges is recorded, even from a private folder with spaces" {
	needs_root
	mkdir -m 700 "my tools"
	cp "$BUILD"/pausewatch "$BUILD"/pausewatch_*.{so,rb} "my tools"
	"my tools/pausewatch" record -- setpriv --reuid 65534 --regid 65534 --clear-groups \
		ruby -C / -e '5.times { GC.start }'
	expect_report '.processes[0].collections.major >= 5'
}

@test "a child that starts after the recorder has gone runs as usual" {
	pausewatch record -- sh -c 'export -p' >environment
	run -0 sh -c '. ./environment; ruby -e "GC.start; print 1"'
	[ "$output" = 1 ]
}

@test "a file size limit does not kill the program" {
	run -0 pausewatch record -- sh -c 'ulimit -f 8; ruby -e "GC.start"'
	says "$output" "was not recorded" "File too large"
}

@test "an installed tree finds its agent after being moved" {
	DESTDIR=$PWD/staged meson install -C "$BUILD" --no-rebuild --quiet
	mv staged/usr/local "new place"
	"new place/bin/pausewatch" record -- ruby -e GC.start
	expect_report '.processes[0].collections.major >= 1'
	[ -s "new place/share/man/man1/pausewatch-record.1" ]
}
