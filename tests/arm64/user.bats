#!/usr/bin/env bats
# The arm64 build under qemu-user. `pausewatch`, `ruby` and `cc` are for arm64; the rest is the host's.
# CPU time cannot be sampled here: QEMU has no perf events, and gives a timer's signal the wrong id.
# shellcheck disable=SC2154,SC2016
load ../cli/helpers

FIXTURES=$ROOT/tests/fixtures

# as_on_x86_64 ARGUMENT...: both builds succeed, and print the same bytes.
as_on_x86_64() {
	echo "$*"
	"$ROOT/build/pausewatch" "$@" >x86_64.out 2>x86_64.err
	pausewatch "$@" >arm64.out 2>arm64.err
	[ -s arm64.out ]
	cmp x86_64.out arm64.out
	cmp x86_64.err arm64.err
}

@test "recordings, results and heaps read as on x86-64" {
	for recording in "$FIXTURES"/format-*/shop.pause; do
		for format in text json html; do
			as_on_x86_64 report --format "$format" "$recording"
		done
		as_on_x86_64 annotate --format json "$recording"
		as_on_x86_64 export --format folded "$recording"
	done
	as_on_x86_64 compare "$FIXTURES/format-1/results.json"
	as_on_x86_64 compare --format json "$FIXTURES/format-1/results.json"
	for heap in "$FIXTURES"/heap/*.{heap,hp,eventlog}; do
		as_on_x86_64 heap --format json "$heap"
	done
}

@test "logs read as on x86-64, also packed, in UTF-16 and with bytes above 127" {
	zstd -q "$FIXTURES/logs/go.log" -o go.log.zst
	iconv -t UTF-16 "$FIXTURES/logs/jvm8.log" >wide.log
	sed 's/ /\xc2\xa0/; 3s/^/caf\xe9 \xff\n/' "$FIXTURES/logs/jvm-unified.log" >größe.log
	for log in "$FIXTURES"/logs/*log go.log.zst wide.log größe.log; do
		as_on_x86_64 report --details "$log"
		as_on_x86_64 report --format json "$log"
	done
}

@test "real logs read as on x86-64" {
	needs_shared_logs
	mapfile -t logs < <(find "$SHARED_LOGS"/{ghc,go,jvm,v8,wild} -type f ! -name '*.md' ! -name '*.tsv')
	compared=0
	for log in "${logs[@]}"; do
		"$ROOT/build/pausewatch" report "$log" >/dev/null 2>&1 || continue
		as_on_x86_64 report --format json "$log"
		compared=$((compared + 1))
	done
	[ "$compared" -gt $((${#logs[@]} / 2)) ]
}

@test "the Ruby is an arm64 one, and x86-64 reads its recording alike" {
	pausewatch record --lines --allocations -- ruby "$WORKLOADS/garbage.rb" 300 2>summary
	expect_report '.processes[0].description | test("aarch64-linux")'
	as_on_x86_64 report --format json
}

# The recorder keeps small pages, since QEMU cannot map part of a larger one as shared memory.
@test "in a Ruby with pages of 16 and 64 kB, counts equal GC.stat and malloc's bytes are found" {
	for size in 16384 65536; do
		pausewatch record --allocations -- env QEMU_PAGESIZE="$size" ruby -retc -e '
			20_000.times { "x" * 10_000 }
			print [Etc.sysconf(Etc::SC_PAGESIZE), GC.count]' >own.json 2>summary
		expect_report --slurpfile own own.json --argjson size "$size" '$own[0][0] == $size and
			(.processes[0] | .collections.count + .own.count_before == $own[0][1])'
		pausewatch annotate --by bytes --format json >lines.json
		expect lines.json '.lines[0] | .line == 2 and (.self | near(200e6; 0.1))'
	done
}

# The JVM is the host's. No code of ours runs in it.
@test "a JVM's collections are recorded, and --lines says why it has no samples" {
	run -0 pausewatch record --lines -- java -Xmx64m "$WORKLOADS/Collect.java" 5
	says "$output" "were not sampled" "only on x86-64"
	expect_report '.total.collections.count > 0'
	run -0 pausewatch record --lines -- sh -c 'ruby --disable-gems -e GC.start'
	[[ $output != *JVM* ]]
}

@test "attaching to a JVM with --lines or --allocations is refused before it is signalled" {
	start_waiting java -Xmx64m "$WORKLOADS/Collect.java" 5 --wait
	for option in --lines --allocations; do
		run -1 pausewatch record "$option" -p "$target"
		says "$output" "only on x86-64" "leave out --lines and --allocations"
	done
	[ ! -e "/tmp/.java_pid$target" ]
	attach -p "$target"
	go
	eventually grep count out
	go
	wait "$recorder"
	expect_report '.total.collections.count > 0'
}

@test "attaching an agent to Ruby and heap -p are refused, with the way out" {
	start_waiting ruby --disable-gems -e '$stdout.sync = true; puts $$; gets'
	run -1 pausewatch record --via agent -p "$target"
	says "$output" "only on x86-64" "pausewatch record --"
	run -1 pausewatch heap -p "$target"
	says "$output" "only on x86-64" ObjectSpace.dump_all
}

@test "heap reads what ObjectSpace.dump_all writes there" {
	ruby --disable-gems -robjspace -e 'KEPT = Array.new(500) { "x" * 20_000 }
		File.open("dump.json", "w") { |file| ObjectSpace.dump_all(output: file) }'
	as_on_x86_64 heap --format json dump.json
	expect arm64.out '.bytes > 10e6'
}
