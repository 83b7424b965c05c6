pausewatch-bench(1)

# NAME

pausewatch-bench - measure whether a change helped

# SYNOPSIS

*pausewatch bench* [_OPTION_...] *-e* _NAME_::_COMMAND_... [_BENCHMARK_...]++
*pausewatch bench* [_OPTION_...] *-e* _NAME_::_COMMAND_... *--suite* _FOLDER_ [_PATTERN_...]++
*pausewatch bench* [_OPTION_...] *-e* _NAME_::_COMMAND_... *--load* _COMMAND_

# DESCRIPTION

Runs each _BENCHMARK_ on each side, over several rounds, and prints the table of
*pausewatch-compare*(1), whose options it also takes. The first side is the
baseline; a single side is just measured.

_COMMAND_ may start with *VAR=value* words. Quotes, *~* and *$VAR* work as in a
shell, but no shell runs it. A _BENCHMARK_ is a script, or a folder with a
_benchmark.rb_, and is added to the command as its last argument.

A round starts one fresh process a side. They take turns in random order, while
the others' process groups are stopped, so that all meet the same noise. A turn
is start-up, exit, or enough iterations to last 50 ms. Each process gets an
environment of random size, since memory layout alone moves results. CRuby is
pinned to one core; other runtimes are not, since a JVM would change its
collector. No machine setting is touched.

A script that never calls *run_benchmark*, and any program with no _BENCHMARK_,
is measured as a whole: one process is one turn and one iteration, and *--warmup*
and *--bench* do not apply. Its GC figures are summed over all that it starts,
and a note says so.

All sides of a round are alive at once. If they will not fit in the free memory
at the size of the largest, *bench* says so at once and goes on; see *--serial*.

Programs get no input and their output is dropped. If one fails or hangs, the end
of its standard error is shown, that benchmark is given up, and the others go on.
Whatever a round leaves running is killed.

# SERVERS

With *--load*, each side is a server. It gets a free port in *PORT*, which its
command can also name as *$PORT*. It must listen there on 127.0.0.1, and stay in the
foreground. Once the port accepts a connection, an iteration is one run of the load
command, which *sh*(1) runs. Put both commands in single quotes, so that your own
shell leaves *$PORT* alone.

```
pausewatch bench --load 'ab -n 200 -c 4 http://127.0.0.1:$PORT/' \\
    -e 'threads::puma -t 4:4 -b tcp://127.0.0.1:$PORT' \\
    -e 'forks::puma -w 2 -t 2:2 -b tcp://127.0.0.1:$PORT'
```

Give the load a fixed number of requests, and not a fixed time: otherwise a faster
server does more work in an iteration. By default there are 2 iterations of warm-up
and 5 measured ones. Servers are not pinned, and get *SIGTERM* at the end of a round.

*time*
	How long the load command ran. On the CPU clock it is the CPU time of all the
	server's processes, in steps of 10 ms.

*request_p50*, *request_p99*
	Over all requests of the measured iterations, from a request's first byte to
	its answer's last. The p99 needs 100 requests.

*peak_pss*
	The memory of the server and all its descendants, with shared pages counted
	once. It is read after each iteration, and the highest reading counts.

GC figures are summed over all the server's processes. An iteration goes on until
the server is idle, for a second at most, so that collections between requests
count. There is no *time_without_gc*, since workers pause side by side.

To time the requests, *bench* stands between the load and the server as a proxy, so
the load's *$PORT* is another port than the server's. The times are valid for plain
HTTP/1 without pipelining. For TLS, HTTP/2 and other protocols they are left out.

A side fails if its load exits with an error or gets no answer, or if over 1% of an
iteration's answers have a status of 500 or more. Use *--serial* if two copies of the
server cannot run at once, or if it takes being stopped for a hung worker.

# SUITES

*--suite* takes a checkout of ruby-bench, or any folder with _benchmarks/_ and
_benchmarks.yml_. A benchmark is a script in _benchmarks/_, a folder there with a
_benchmark.rb_, or each script of a folder that has none, as in
_addressable-join_. None of the checkout's harnesses or runners is used.

Each _PATTERN_ is a benchmark's name, a folder's name, a shell pattern such as
*'liquid-\*'*, or a POSIX extended regular expression as */REGEX/* or */REGEX/i*.
Without any, all benchmarks run. One that fits nothing is an error.

These keys of _benchmarks.yml_ count:

*category*
	For *--category*. The default is *other*.

*ractor*, *ractor_only*
	Either puts it in the category *ractor*. With *ractor_only* it is also in
	*ractor-only*, is not pinned, and runs only if its name or category is given.

*default_harness*
	With *harness-ractor* it runs in Ractors. *harness* and *harness-gc* are the
	same here. Any other gets a note, and is run like those.

*no_pinning*
	It may use every core.

# RACTORS

A benchmark runs in Ractors if its *default_harness* is *harness-ractor*; if it
has none and *--category* names only *ractor* or *ractor-only*; or, without
*--suite*, if *RUBY_BENCH_RACTORS* is set.

Each count of Ractors is then a benchmark of its own, with its own processes and
row, and is not pinned. An iteration starts that many Ractors, runs the block once
in each, and waits for all. With a count of 0 the main Ractor runs it. The block's
arguments are the count and a copy of *ractor_args*. *RUBY_BENCH_RACTOR_HARNESS*
is set for the script.

On Ruby 4.0, *GC.stat*, and so the count of objects, can be a few hundred too low
for each Ractor.

From Ruby 4.1, *GC.stat* counts each Ractor's objects separately. So allocations
and heap utilisation are left out there for any script that starts a Ractor.

# THE HARNESS

*require "harness"* finds ours, which runs ruby-bench's benchmarks unchanged.

*run_benchmark(*_hint_*, ractor_args: nil) {* ... *}*
	The block is one iteration. The hint and other options are ignored. With
	*ractor_args*, the block gets the count of Ractors and those values. Outside
	Ractors, nothing is allocated around the block while it is timed.

*use_gemfile(extra_setup_cmd: nil)*
	Checks or installs the bundle in the current folder, runs the command and sets
	Bundler up. These commands are not measured. As in ruby-bench, they fetch missing
	gems from the network.

*make_shareable(*_object_*, copy: false)*
	Freezes the object deeply, by *Ractor.make_shareable*. A Ruby without that
	method returns the object as it is.

Loading it seeds *Random* with 1337, and turns on auto-compaction if
*RUBY_GC_AUTO_COMPACT* is set. If the measured Ruby is not the one on *PATH*, its
folder is put first, and *GEM_HOME* and *GEM_PATH* are cleared.

Figures are those of the process that calls *run_benchmark*. If it has child
processes while it iterates, a note says that only the wall time includes their
work. A pause belongs to
the iteration in which it falls. A collection is counted once, in the iteration
in which it began, and its cost per collection is all of its marking and
sweeping, wherever that fell. What a runtime does not tell is left out.

A note says why figures are left out: the side ran no supported runtime (*miniruby*
cannot load the agent), events were lost, or Ractors hid collections or the wait
for them. Another says where a JVM's safepoints took much longer than its pauses.

# OPTIONS

*-e*, *--side* _NAME_::_COMMAND_
	A side; *ruby* if none is given.

*-o*, *--output* _FILE_
	Where every raw value is saved, after each round; *pausewatch-bench.json* by
	default. The previous file is kept as _FILE_*.old*. If the name ends as
	*--format* suggests (*.txt*, *.md*, *.csv*, *.html*, or *.json* for
	*ruby-bench*), that output goes there instead.

*--load* _COMMAND_
	See SERVERS.

*--suite* _FOLDER_
	See SUITES.

*--category* _NAMES_
	Only the suite's benchmarks in one of these categories, separated by commas.

*--exclude* _PATTERNS_
	Leave these out, separated by commas. Both options may be repeated.

*--rounds* _N_
	10 by default.

*--budget* _TIME_
	As many rounds as fit, judged by the longest so far; at least one. Choose it up
	front: stopping once a result looks good makes its p-value wrong.

*--warmup* _N_
	Unmeasured iterations of each process; 15 by default, and 5 in Ractors.

*--bench* _N_
	Measured iterations of each process. By default at least 10, and up to 1000 to
	fill a second; 5 in Ractors. Raise it if the table says *too few GCs*.

*--serial*
	One process after the other, for programs that cannot be alive twice. The
	intervals are wider.

*--cpu* _N_, *--no-pin*
	Which core CRuby gets, or all of them.

*--no-gc*
	No GC hooks, which slow allocation before Ruby 3.3.

*--native*
	Also sample the C functions of CRuby's collector, and tell which of them
	account for a change in marking or sweeping. See *pausewatch-compare*(1) for
	the table, and *pausewatch-record*(1) for the symbols that Ruby needs.

*--allocations*
	Where the sides' objects or bytes differ, name the lines that account for it. In
	each of the first 5 rounds every side runs once more, and is sampled as by
	*record --allocations*. Those processes are not timed. The timed ones count their
	bytes, which slows code that calls *malloc*(3) often.

*--seed* _N_
	Repeat the order of an earlier run.

*--timeout* _TIME_
	For a start-up, an iteration or a whole process; 10m by default.

# ENVIRONMENT

These are ruby-bench's. *--warmup* and *--bench* come before them. They hold for
all sides, so set them before *pausewatch*, not in a side's command.

*WARMUP_ITRS*
	As *--warmup*.

*MIN_BENCH_ITRS*, *MIN_BENCH_TIME*
	Each process measures at least so many iterations (10), and more until the
	slowest side has spent so many seconds in them (1), up to 1000 for each second.

*MAX_BENCH_ITRS*
	In Ractors, the measured iterations are this many (5), or *MIN_BENCH_ITRS* if
	that is less. *MIN_BENCH_TIME* does not apply there.

*RUBY_BENCH_RACTORS*
	The counts of Ractors; *0,1,2,4,6,8* by default.

# EXIT STATUS

1 if a benchmark or *--fail-if-worse* failed. After Ctrl-C it prints the complete
rounds and exits with 130.

# EXAMPLE

```
pausewatch bench -e 'base::ruby' -e 'new::/opt/patched/bin/ruby' \\
    --metric time,mark_per_minor --format markdown benchmarks/railsbench

pausewatch bench -e 'old::old/ruby --zjit-stats' -e 'new::new/ruby --zjit-stats' \\
    --suite ruby-bench --category micro --exclude '30k_*'
pausewatch compare --format ruby-bench -o zjit.json
ruby-bench/misc/zjit_diff.rb zjit.json
```

# SEE ALSO

*pausewatch*(1), *pausewatch-compare*(1), *pausewatch-tune*(1)
