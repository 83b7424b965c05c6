#!/usr/bin/env bats
# `bench` in the workflow of ruby-bench, on a small suite of the same shape.
# shellcheck disable=SC2154,SC2016
load helpers

export WARMUP_ITRS=0 MIN_BENCH_ITRS=1 MIN_BENCH_TIME=0
FAST='ruby --disable-gems'
CORES='File.read("/proc/self/status")[/Cpus_allowed_list:\s*(.*)/, 1]'

# benchmark FILE BODY: a script in the suite's folder of benchmarks.
benchmark() {
	mkdir -p "$(dirname "suite/benchmarks/$1")"
	printf 'require "harness"\n%s\n' "${2:-run_benchmark(1) { 1 \}}" >"suite/benchmarks/$1"
}

make_suite() {
	local file
	for file in adding.rb web/benchmark.rb web/helper.rb web-api/benchmark.rb uri/join.rb uri/parse.rb \
		spread/benchmark.rb; do
		benchmark $file
	done
	cat >suite/benchmarks.yml <<-'END'
		# The quotes, the anchor and the inline form are all YAML.
		adding: {category: micro, ractor: true}
		web: &headline
		  desc: "category: micro"
		  category: headline
		"web-api":
		  <<: *headline
		  default_harness: harness-gc
		spread:
		  ractor: true
		  ractor_only: true
		  default_harness: harness-ractor
	END
}

# chooses NAMES ARGUMENT...: the arguments choose these benchmarks, separated by commas.
chooses() {
	RUBY_BENCH_RACTORS=2 pausewatch bench --rounds 1 -e true --suite suite "${@:2}" >/dev/null
	expect pausewatch-bench.json --arg names "$1" '.runs | map(.benchmark) | join(",") == $names'
}

@test "a suite's benchmarks are chosen by name, pattern, category and exclusion" {
	make_suite
	chooses adding,uri-join,uri-parse,web,web-api
	chooses uri-join,uri-parse,web web uri
	chooses web,web-api 'web*'
	chooses uri-parse,web-api '/(API|se)$/i'
	chooses adding,web,web-api --category headline,micro
	chooses uri-parse --category other --exclude uri-join,spread
	chooses adding,web --exclude uri --exclude '*-api'
	chooses 'adding (2 Ractors),spread (2 Ractors)' --category ractor
	chooses 'spread (2 Ractors)' --category ractor-only
	chooses 'adding,spread (2 Ractors)' adding spread
}

# refuses PHRASE ARGUMENT...
refuses() {
	run -1 pausewatch bench -e 'touch ran' "${@:2}"
	says "$output" "$1"
	[ ! -e ran ]
}

@test "a mistyped choice, variable or benchmarks.yml is refused before anything runs" {
	make_suite
	refuses "matches 'wbe'" --suite suite web wbe
	refuses "matches 'wbe'" --suite suite --exclude wbe
	refuses "it has: micro" --suite suite --category mirco
	refuses "pattern /(/" --suite suite '/(/'
	refuses "/REGEX/" --suite suite /web
	refuses "is left" --suite suite --category micro web
	refuses "with benchmarks/ and benchmarks.yml" --suite .
	WARMUP_ITRS=few refuses "WARMUP_ITRS must be" --suite suite
	RUBY_BENCH_RACTORS=1,x refuses "RUBY_BENCH_RACTORS must be" --suite suite spread
	printf 'web:\n  category: a\n bad: [\n' >suite/benchmarks.yml
	refuses "line 3 is not valid YAML" --suite suite
	head -c 500000 /dev/zero | tr '\0' '[' >suite/benchmarks.yml
	refuses "nested" --suite suite
	run -2 pausewatch bench -e true --category micro
}

@test "ruby-bench's variables set the iterations, and options come before them" {
	make_suite
	benchmark naps.rb 'run_benchmark(99) { sleep 0.3 }'
	counts='.runs | map([.warmup, (.iterations.time_ms | length)])'
	export WARMUP_ITRS=2 MIN_BENCH_ITRS=7 RUBY_BENCH_RACTORS=0
	pausewatch bench --rounds 1 -e "$FAST" --suite suite adding spread
	expect pausewatch-bench.json "$counts == [[2, 9], [2, 7]]"
	pausewatch bench --rounds 1 --warmup 1 --bench 6 -e "$FAST" --suite suite adding spread
	expect pausewatch-bench.json "$counts == [[1, 7], [1, 7]]"
	WARMUP_ITRS=0 MIN_BENCH_ITRS=1 MIN_BENCH_TIME=1 pausewatch bench --rounds 1 -e "$FAST" --suite suite naps
	expect pausewatch-bench.json '.runs[0].iterations.time_ms | add >= 1000 and length <= 4'
}

@test "benchmarks.yml decides which benchmarks are pinned, and another harness gets a note" {
	for name in pinned free spread; do
		benchmark $name.rb "run_benchmark(1) { File.write('$name', $CORES) }"
	done
	printf '%s\n' 'free: {no_pinning: true, default_harness: harness-perf}' \
		'spread: {default_harness: harness-ractor}' >suite/benchmarks.yml
	RUBY_BENCH_RACTORS=0 run -0 pausewatch bench --rounds 1 -e "$FAST" --suite suite
	says "$output" "gives free the harness harness-perf"
	[[ $(<pinned) =~ ^[0-9]+$ ]]
	all=$(sed -n 's/Cpus_allowed_list:\s*//p' /proc/self/status)
	[[ $(<free) == "$all" && $(<spread) == "$all" ]]
}

@test "a Ractor benchmark runs once in each Ractor, with its own copy of the arguments" {
	make_suite
	benchmark spread/benchmark.rb 'raise "variable" unless ENV["RUBY_BENCH_RACTOR_HARNESS"]
		WORDS = make_shareable([+"deep"])
		run_benchmark(1, ractor_args: [[+"a"]]) do |count, list|
			list[0] << "b"
			File.write("calls", "#{count} #{list[0]} #{WORDS[0]} #{Ractor.current == Ractor.main}\n", mode: "a")
		end'
	for ruby in "${OUTER_RUBIES[@]}"; do
		rm -f calls
		MIN_BENCH_ITRS=2 RUBY_BENCH_RACTORS=3,0,1 pausewatch bench --rounds 1 -e "$ruby" --suite suite spread >table
		says "$(<table)" "spread (0 Ractors)" "spread (1 Ractor)" "spread (3 Ractors)"
		[ "$(uniq -c calls | xargs)" = "2 0 ab deep true 2 1 ab deep false 6 3 ab deep false" ]
	done
	RUBY_BENCH_RACTORS=2 pausewatch bench --rounds 1 suite/benchmarks/spread
	expect pausewatch-bench.json '.runs[0].benchmark == "spread (2 Ractors)"'
}

@test "an error in a Ractor fails its benchmark" {
	make_suite
	benchmark spread/benchmark.rb 'run_benchmark(1) { |count| raise "planted fault" if count > 0 }'
	RUBY_BENCH_RACTORS=0,1 run -1 pausewatch bench --rounds 1 -e "$FAST" --suite suite spread
	says "$output" "on spread (1 Ractor): it exited" "planted fault"
}

@test "the objects of all Ractors are counted, or else none are" {
	benchmark own.rb 'run_benchmark(1) do
			ractor = Ractor.new { 50_000.times { Object.new } }
			ractor.respond_to?(:value) ? ractor.value : ractor.take
		end'
	for ruby in "${RUBIES[@]}"; do
		for hooks in --no-gc --no-pin; do
			pausewatch bench --rounds 1 $hooks -e "$ruby --disable-gems" suite/benchmarks/own.rb >table
			if ruby_is "$ruby" '>= 4.1'; then
				expect pausewatch-bench.json '.runs[0] | .iterations.allocations == null and .pools == []'
				says "$(<table)" "llocations" "are left out"
			elif [ $hooks = --no-gc ]; then
				expect pausewatch-bench.json '.runs[0].iterations.allocations[0] | near(50000; 0.02)'
			fi
		done
	done
}

@test "make_shareable freezes deeply outside Ractors too" {
	benchmark frozen.rb 'list = [[+"a"]]
		raise "copy" unless make_shareable(list, copy: true)[0][0].frozen? && !list.frozen?
		raise "deep" unless make_shareable(list).equal?(list) && list[0][0].frozen?
		run_benchmark(1) { 1 }'
	pausewatch bench --rounds 1 -e "$FAST" suite/benchmarks/frozen.rb
}

@test "a benchmark that forks says whether its children's GC is counted" {
	benchmark forks.rb 'run_benchmark(1) { Process.wait(fork { 5.times { GC.start } }) }'
	benchmark worker.rb 'orders, ours = IO.pipe; answers, theirs = IO.pipe
		fork { loop { orders.gets; 5.times { GC.start }; theirs.puts } }
		run_benchmark(1) { ours.puts; answers.gets }'
	benchmark alone.rb 'Process.wait(fork { GC.start }); run_benchmark(1) { 1 }'
	benchmark whole.rb 'Process.wait(fork { 5.times { GC.start } })'
	touch suite/benchmarks.yml
	pausewatch bench --rounds 1 -e "r::$FAST" --suite suite
	expect pausewatch-bench.json '(.runs | map({ (.benchmark): .iterations.majors[0] }) | add |
		.forks == 0 and .worker == 0 and .whole >= 5) and (.notes | length == 3 and
		any(test("child processes are left out for r on forks")) and any(test("left out for r on worker")) and
		any(test("on whole: the GC of them all is counted")))'
	says "$(pausewatch bench --rounds 1 --no-gc -e "$FAST" --suite suite forks)" "child processes are left out"
}

@test "many benchmarks and sides make one table, in percent, without heap notes or home paths" {
	for name in one two; do
		benchmark $name.rb 'n = Integer(ENV["N"]); run_benchmark(1) { n.times { Object.new } }'
	done
	touch suite/benchmarks.yml
	mkdir home
	ln -s "$(command -v ruby)" home/ruby
	export HOME=$PWD/home WARMUP_ITRS=1
	pausewatch bench --rounds 2 --suite suite -e "base::N=1000 $HOME/$FAST" -e "more::N=1500 $FAST" \
		-e "less::N=250 $FAST -I/home/someone/lib" >table
	says "$(<table)" "N=1000 ~/ruby" "-I~/lib" "base against more, less: 2 rounds" \
		"benchmark side base this side time 95% interval" "objects peak RSS"
	run -1 grep -E "$HOME|someone|Heap utilisation" table
	[ "$(grep -cE '^(one|two|geometric mean) +more .* \+50\.0% ' table)" -eq 3 ]
	[ "$(grep -cE '^(one|two|geometric mean) +less .* -75\.0% ' table)" -eq 3 ]
	pausewatch compare | diff - table
	[ "$(pausewatch compare --format markdown | grep -c '^|:---')" -eq 1 ]
	says "$(pausewatch compare --details)" "one: base against more" "two: base against less" "Heap utilisation"
}

@test "the one table marks verdicts, and lists those of metrics that it has no column for" {
	for round in 1 2 3 4 5 6; do
		jq -n --argjson r $round 'def result($seconds; $count): { bench: [$seconds], gc_count_bench: [$count] };
			{ raw_data: { a: { x: result(1 + $r / 1000; 100 + $r), y: result(1 + $r % 2 / 10; 100) },
				b: { x: result(2; 300), y: result(1.05; 100) } } }' >round$round.json
	done
	pausewatch compare round?.json >table
	grep -E '^x .* \* \+99\.3% +\+98\.9\.\.\+99\.7%$' table
	grep -E '^y [^*]*$' table
	says "$(<table)" "Also significant: collections/iter +190% for b on x"
}

@test "sides that will not fit in memory together are warned of" {
	needs_namespaces
	benchmark large.rb 'KEPT = "x" * 60_000_000; run_benchmark(1) { 1 }'
	sed 's/^MemAvailable:.*/MemAvailable: 80000 kB/' /proc/meminfo >meminfo
	short_of_memory() {
		unshare --mount sh -c 'mount --bind meminfo /proc/meminfo && "$@"' - \
			pausewatch bench --rounds 2 -e "a::$FAST" -e "b::$FAST" "$@" suite/benchmarks/large.rb 2>warnings
	}
	says "$(short_of_memory -e "c::$FAST")" "Keeping 3 sides alive on large needs about" --serial
	[ "$(grep -c Keeping warnings)" -eq 1 ]
	[[ $(short_of_memory) != *Keeping* && $(short_of_memory -e "c::$FAST" --serial) != *Keeping* ]]
}

@test "--format ruby-bench has that tool's keys and units, with the JIT's own statistics" {
	make_suite
	benchmark adding.rb 'def hot(n) = n + 1
		run_benchmark(1) { 200.times { |n| hot(n) }; GC.start; GC.start(full_mark: false) }'
	for jit in $(jit_options "${RUBIES[-1]}"); do
		WARMUP_ITRS=1 MIN_BENCH_ITRS=2 RUBY_BENCH_RACTORS=0,2 pausewatch bench --rounds 2 --format ruby-bench \
			-o theirs.json -e "a::${RUBIES[-1]} --disable-gems ${jit/jit/jit-stats}" --suite suite adding spread
		expect theirs.json --slurpfile ours pausewatch-bench.json --arg jit "${jit#--}_stats" '
			(.metadata.a | startswith("ruby ")) and (.raw_data.a | keys) == ["adding", "spread"] and
			(.raw_data.a.adding | (.warmup | length) == 1 and (.bench | length) == 4 and
				(.bench[0] * 1000 | near($ours[0].runs[0].iterations.time_ms[1]; 1e-6)) and
				.gc_count_bench == [2, 2, 2, 2] and (.gc_marking_time_bench | length == 4 and all(. > 0)) and
				.rss > 1e6 and .maxrss > 1e6 and
				if $jit | test("jit") then (.[$jit] | .compiled_iseq_count // .inline_code_size) > 0
				else keys | all(test("jit") | not) end) and
			(.raw_data.a.spread | (.bench_by_ractors | keys) == ["0", "2"] and .bench == (.bench_by_ractors | add))'
		pausewatch compare --format ruby-bench >again.json
		expect again.json --slurpfile first theirs.json '[paths] == ($first[0] | [paths])'
	done
	says "$(pausewatch compare theirs.json)" adding "spread (2 Ractors)"
}

@test "ruby-bench's mark and sweep times are compared for each collection too" {
	jq -n 'def result($counts): { x: { bench: [1, 1], gc_count_bench: $counts, gc_marking_time_bench: [50, 70],
		gc_sweeping_time_bench: [6, 6] } }; { raw_data: { a: result([10, 30]), b: result([5, 5]) } }' >theirs.json
	says "$(pausewatch compare theirs.json)" "mark ms/GC 3.00 12.00 0.250" "sweep ms/GC 0.300 1.20 0.250"
}

@test "a GHC program's bytes are those of its own summary" {
	echo 'main = print (length (show (product [1 .. 5000 :: Integer])))' >Product.hs
	ghc -v0 -rtsopts Product.hs
	./Product +RTS -ssummary
	own() { sed -nE "s/,//g; s/^ *([0-9]+) bytes $1.*/\\1/p" summary; }
	pausewatch bench --rounds 1 --format json -e ./Product >bench.json
	pausewatch compare --format json summary >log.json
	for file in bench.json log.json; do
		expect $file --argjson allocated "$(own allocated)" --argjson copied "$(own copied)" \
			--argjson most "$(own 'maximum residency')" '.measurements | map({ (.metric): .mean }) | add |
			(.allocated_bytes | near($allocated; 0.01)) and (.copied_bytes | near($copied; 0.05)) and
			(.max_residency | near($most; 0.05))'
	done
}

# bats test_tags=long_in_target
@test "a JVM's bytes allocated are known, for a whole program and for JRuby's iterations" {
	cat >Garbage.java <<-'END'
		public class Garbage {
			static volatile Object kept;
			public static void main(String[] arguments) {
				for (int i = 0; i < 500_000; i++) kept = new byte[984];
			}
		}
	END
	javac Garbage.java
	pausewatch bench --rounds 1 -e 'java -XX:+UseSerialGC -Xmn200m Garbage' -e 'java -XX:+UseParallelGC -Xmn64m Garbage' \
		-e 'java -XX:+UseG1GC -Xmx256m Garbage' -e 'java -XX:+UseZGC -Xmx256m Garbage'
	expect pausewatch-bench.json '.runs | length == 4 and all(.iterations.allocated_bytes[0] as $bytes |
		if .side | test("ZGC") then $bytes == null else $bytes | near(500e6; 0.05) end)'

	benchmark strings.rb 'run_benchmark(1) { 100.times { "x" * 1_000_000 } }'
	WARMUP_ITRS=1 pausewatch bench --rounds 1 -e 'jruby --dev --disable-gems' suite/benchmarks/strings.rb
	expect pausewatch-bench.json '.runs[0].iterations.allocated_bytes[1] | near(100e6; 0.02)'
}

@test "CRuby's bytes count malloc's and the slots', on every thread and in extensions" {
	benchmark large.rb 'orders = Queue.new; done = Queue.new
		Thread.new { done << 1000.times { "x" * 100_000 } while orders.pop }
		run_benchmark(1) { orders << 1; done.pop }'
	benchmark small.rb 'require "objspace"; half = "x" * 100
		File.write("each", ObjectSpace.memsize_of(half + half) + ObjectSpace.memsize_of(Object.new))
		run_benchmark(1) { 50_000.times { half + half; Object.new } }'
	benchmark grown.rb 'piece = "x" * 1000; run_benchmark(1) { text = +""; 8000.times { text << piece } }'
	# zlib.h gives the memory of one stream as (1 << 17) + (1 << 17), and a few kilobytes.
	benchmark zlib.rb 'run_benchmark(1) { require "zlib"; 100.times { Zlib::Deflate.new(6, 15, 8).close } }'
	touch suite/benchmarks.yml
	for ruby in "${RUBIES[@]}"; do
		WARMUP_ITRS=1 pausewatch bench --rounds 1 --metric allocated_bytes -e "$ruby --disable-gems" --suite suite >table
		jq '.runs | map({ (.benchmark): .iterations.allocated_bytes[1] }) | add' pausewatch-bench.json >bytes.json
		if ruby_is "$ruby" '~> 3.2.0'; then
			expect bytes.json 'all(. == null)'
			continue
		fi
		expect bytes.json --argjson each "$(<each)" '(.large | near(100e6; 0.01)) and
			(.small | near(50000 * $each; 0.01)) and (.grown | . >= 8e6 and . < 16.1e6) and (.zlib | near(27e6; 0.05))'
	done
}

@test "as many strings of 20 times the size fail a gate on bytes" {
	benchmark strings.rb 'size = Integer(ENV["SIZE"]); run_benchmark(1) { 1000.times { "x" * size } }'
	WARMUP_ITRS=1 run -1 pausewatch bench --rounds 3 --fail-if-worse allocations:5 --fail-if-worse allocated_bytes:5 \
		-e "a::SIZE=5000 $FAST" -e "b::SIZE=100000 $FAST" suite/benchmarks/strings.rb
	says "$output" "allocated_bytes of b on strings is worse by at least 18"
	[[ $output != *"allocations of b"* ]]

	WARMUP_ITRS=1 pausewatch bench --rounds 2 -e "a::SIZE=5000 $FAST" -e "b::SIZE=100000 $FAST" suite/benchmarks/strings.rb
	run -1 pausewatch compare --fail-if-worse allocated_bytes:5 pausewatch-bench.json
	says "$output" "counts bytes only if it is given this metric"
}

@test "--allocations names the lines that changed, although the code moved to another folder" {
	mkdir old new
	cat >old/work.rb <<-'END'
		def work
		  60_000.times { Object.new }
		  200.times { "x" * 50_000 }
		  OBJECTS.times { [] }
		  100.times { "y" * BYTES }
		end
	END
	{ printf '\n\n' && cat old/work.rb; } >new/work.rb
	benchmark work.rb 'require "work"; OBJECTS = Integer(ENV["O"]); BYTES = Integer(ENV["B"])
		5.times { "z" * 100 * BYTES }
		run_benchmark(1) { work }'
	ruby="${RUBIES[-1]} --disable-gems"
	pausewatch bench --allocations --rounds 5 --warmup 1 --bench 4 --format json -e "old::O=10000 B=5000 $ruby -Iold" \
		-e "new::O=60000 B=100000 $ruby -Inew" -e "same::O=10000 B=5000 $ruby -Inew" suite/benchmarks/work.rb >table.json
	expect table.json '.allocation_changes | map(select(.candidate == "new")) |
		map([.of, .lines[0].line, (.lines[0].file | test("new/work.rb"))]) == [["objects", 6, true], ["bytes", 7, true]] and
		(.[0] | .candidate_mean - .baseline_mean == 50000 and (.lines[0].candidate_mean | near(60000; 0.25))) and
		(.[1].lines[0].candidate_mean | near(10e6; 0.1)) and all(.[].lines[1:][]; .baseline_mean > 0 and .candidate_mean > 0)'
	expect table.json '.allocation_changes | all(.candidate != "same")'
	says "$(pausewatch compare)" "The lines behind" "new/work.rb:7"
	run -2 pausewatch bench --allocations suite/benchmarks/work.rb
}
