#!/usr/bin/env bats
# Our figures against the runtime's own, on every Ruby.
# shellcheck disable=SC2154
load helpers

# The workload prints its account before it ends, so a collection or two may follow that.
agrees_with_own_account() {
	expect_report --slurpfile own own.json '
		$own[0].process as $ruby | .processes | length == 1 and (.[0] |
			(.collections | .missed == 0 and .count > 0 and .count == .minor + .major) and
			.dropped_events == 0 and
			.collections.minor == .own.minor and .collections.major == .own.major and
			.collections.count + .own.count_before == $ruby.minor + $ruby.major)'
}

@test "counts equal GC.stat and CPU time is within 3% on churn.rb, with and without JITs" {
	for ruby in "${OUTER_RUBIES[@]}"; do
		for jit in $(jit_options "$ruby"); do
			echo "$ruby $jit"
			pausewatch record -- "$ruby" "$jit" "$WORKLOADS/churn.rb" >own.json
			agrees_with_own_account
			expect report.json --slurpfile own own.json '.processes[0] |
				.own.total_time_ms as $total | (.pauses.cpu_ms | near($total; 0.03)) and
				(.mark.wall_ms + .sweep.wall_ms - .pauses.total_ms | fabs) < 1e-6'
		done
	done
}

@test "counts equal GC.stat on symbols.rb" {
	for ruby in "${RUBIES[@]}"; do
		pausewatch record -- "$ruby" "$WORKLOADS/symbols.rb" 100 >own.json
		agrees_with_own_account
	done
}

@test "kinds, causes, compaction, allocation and threads are those that the program caused" {
	for ruby in "${RUBIES[@]}"; do
		RUBY_GC_HEAP_OLDOBJECT_LIMIT_FACTOR=100 pausewatch record -- "$ruby" -e '
			GC.start
			GC.start(full_mark: false)
			GC.disable; 50_000.times { Object.new }; GC.enable
			GC.start(full_mark: false)
			Thread.new { GC.start(full_mark: false); print Thread.current.native_thread_id }.join
			GC.compact' >thread
		run sqlite3 pausewatch.pause "SELECT group_concat(kind || compacted, ' ')
			FROM (SELECT * FROM collections WHERE cause = 'method' ORDER BY id)"
		[[ $output == "20 10 10 10"*" 21" ]]
		[ "$(sqlite3 pausewatch.pause "SELECT count(*) FROM collections
			WHERE allocated_objects BETWEEN 50000 AND 50050")" -eq 1 ]
		[ "$(sqlite3 pausewatch.pause "SELECT count(*) FROM pauses WHERE thread = $(<thread)")" -eq 1 ]
	done
}

@test "the objects marked and promoted are those that the program made" {
	for ruby in "${RUBIES[@]}"; do
		RUBY_GC_HEAP_OLDOBJECT_LIMIT_FACTOR=100 pausewatch record -- "$ruby" -e '4.times { GC.start }
			GC.disable; keep = Array.new(100_000) { Object.new }
			# Ruby 3.4 makes the fourth a major, so more follow it.
			6.times { GC.start(full_mark: false) }; GC.start
			print GC.stat(:heap_marked_slots)' >marked
		# Versions differ in the collection that promotes them.
		[ "$(sqlite3 pausewatch.pause "SELECT max(marked_objects) / 1000, min(marked_objects) / 1000,
			sum(promoted_objects) / 1000 FROM collections WHERE kind = 1 AND cause = 'method'")" = "100|0|100" ]
		[ "$(sqlite3 pausewatch.pause "SELECT marked_objects FROM collections ORDER BY -id LIMIT 1")" = "$(<marked)" ]
		expect_report '.total | .by_kind.major as $major | .work.major |
			.collections == $major.count and .promoted_objects.mean == null and
			(.mark_wall_ns_per_object * .marked_objects.mean / 1e6 | near($major.mark.mean_wall_ms; 1e-6))'
	done
}

@test "collections during the agent's own start do not stop it" {
	echo 'GC.stress = 1' >stress.rb
	for ruby in "${RUBIES[@]}"; do
		pausewatch record -- "$ruby" --disable-gems -r./stress.rb -e 'Process.wait(fork { GC.start })'
		expect_report '.processes | length == 2 and all(.collections | .count > 0 and .missed == 0)'
	done
}

@test "a child's collection before its first safe point is seen" {
	for ruby in "${RUBIES[@]}"; do
		pausewatch record -- "$ruby" -e 'Process.wait(fork { GC.start })'
		expect_report '.processes[1].collections | .major == 1 and .missed == 0'
	done
}

@test "a collection forced by malloc names its setting" {
	pausewatch record -- ruby -e '300.times { "x" * 1_000_000 }'
	says "$(pausewatch report --details)" "malloc passed its limit" "RUBY_GC_MALLOC_LIMIT"
}

@test "Ractors never crash a Ruby, and what the hooks missed is reported" {
	for ruby in "${RUBIES[@]}"; do
		run -0 pausewatch record -- "$ruby" -W0 -e '
			GC.start
			GC.stress = true
			first = Ractor.new { 1 }
			first.respond_to?(:value) ? first.value : first.take
			GC.stress = false
			busy = Ractor.new { 20.times { GC.start } }
			busy.respond_to?(:value) ? busy.value : busy.take'
		says "$output" Ractor "wait for other threads"
		if ruby_is "$ruby" '>= 4.1.a'; then
			[[ $output != *"counts agree"* ]]
			expect_report '.processes[0] | .ractors[-1].global == 20 and
				.collections.count + .collections.missed == .own.count'
			continue
		fi
		expect_report '.processes[0] | .own.count > 20 and
			.collections.count + .collections.missed == .own.count'
		expect report.json '.processes[0].stopped.total_ms == null'
		if ruby_is "$ruby" '< 3.1.4' || ruby_is "$ruby" '>= 3.2' '< 3.2.3'; then
			says "$output" "hooks were taken out" "MISSED" "at least"
		elif ruby_is "$ruby" '< 4'; then
			says "$output" "MISSED" "Ractors"
		else
			expect report.json '.processes[0].collections.missed == 0'
		fi
	done
}

@test "Ractors that were there before an attach, or come after it, are noticed" {
	needs_ptrace
	ruby_is "${RUBIES[-1]}" '>= 3.2.3' || skip "needs a Ruby that GC hooks and Ractors do not crash"
	wait_for_go='$stdout.sync = true; puts $$; $stdin.gets'
	ractor='r = Ractor.new { Ractor.receive }; sleep 0.1'
	for program in "$ractor; $wait_for_go" "$wait_for_go; $ractor"; do
		start_waiting "${RUBIES[-1]}" -W0 -e "$program; GC.start"
		attach -p "$target"
		go
		wait "$recorder"
		says "$(<summary)" "used Ractors"
	done
}

@test "without Ractors the stopped time is the pauses, and none is blamed for what shutdown hides" {
	for ruby in "${RUBIES[@]}"; do
		run -0 pausewatch record -- "$ruby" -e 'GC.start
			KEEP = Object.new; ObjectSpace.define_finalizer(KEEP, proc { GC.start })'
		[[ $output != *Ractor* ]]
		says "$output" "MISSED: 1 collection" "after the exit handlers"
		expect_report '.processes[0] | .stopped.total_ms == .pauses.total_ms'
	done
}

@test "GC.stress and a lack of descriptors are named as causes, without a setting" {
	for ruby in "${RUBIES[@]}"; do
		run -0 pausewatch record -- "$ruby" -e '3.times { GC.start }
			GC.stress = true; 9.times { Object.new }; GC.stress = false
			Process.setrlimit(:NOFILE, 40); 100.times { File.open("/dev/null") }'
		run -0 pausewatch report --details
		says "$output" "GC.stress is on" "out of file descriptors"
		[[ $output != *RUBY_GC_* ]]
	done
}

@test "each version of Ruby is told a setting that it reads" {
	for ruby in "${RUBIES[@]}"; do
		run -0 pausewatch record -- "$ruby" -e '2_000_000.times { Object.new }'
		run -0 pausewatch report --details
		setting=$(grep -o 'RUBY_GC_HEAP_[^ ]*INIT_[A-Z]*' <<<"$output" | sed 's/{0..4}/0/;q')
		env "$setting=90000" "$ruby" -w -e '' 2>&1 | grep "$setting=90000 (default"
	done
}

@test "the cost of hooks is noted before Ruby 3.3 only" {
	for ruby in "${RUBIES[@]}"; do
		pausewatch record -- "$ruby" -e ''
		slow=$(ruby_is "$ruby" '< 3.3' && echo true || echo false)
		expect_report --argjson slow "$slow" '(.notes | any(test("slows allocation"))) == $slow'
	done
}

@test "the agent answers a development build's ABI check, and needs no removed function" {
	ask='require "fiddle"; RbConfig::CONFIG["ABI_VERSION"] = "7"
		print Fiddle::Function.new(Fiddle.dlopen(ARGV[0])["ruby_abi_version"], [],
			Fiddle::TYPE_LONG_LONG, need_gvl: true).call'
	[ "$(ruby -e "$ask" "$BUILD/pausewatch_ruby.so")" = 7 ]
	gcc -shared -fPIC -x c -o encoding.so - <<<'long long ruby_abi_version(void) { return 5; }'
	[ "$(LD_PRELOAD=$PWD/encoding.so ruby -e "$ask" "$BUILD/pausewatch_ruby.so")" = 5 ]
	run -1 grep ' U rb_postponed_job' < <(nm -D "$BUILD/pausewatch_ruby.so")
}
