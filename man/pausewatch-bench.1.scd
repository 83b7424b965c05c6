pausewatch-bench(1)

# NAME

pausewatch-bench - measure whether a change helped

# SYNOPSIS

*pausewatch bench* [_OPTION_...] *-e* _NAME_::_COMMAND_... [_BENCHMARK_...]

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
and *--bench* do not apply. Its GC figures are summed over all that it starts.

Programs get no input and their output is dropped. If one fails or hangs, the end
of its standard error is shown, that benchmark is given up, and the others go on.
Whatever a round leaves running is killed.

# THE HARNESS

*require "harness"* finds ours, which runs ruby-bench's benchmarks unchanged.

*run_benchmark(*_hint_*, \*\**_options_*) {* ... *}*
	The block is one iteration. The arguments are ignored. Nothing is allocated
	around the block while it is timed.

*use_gemfile(extra_setup_cmd: nil)*
	Checks or installs the bundle in the current folder, runs the command and sets
	Bundler up. These commands are not measured.

*make_shareable(*_object_*, copy: false)*
	Returns the object.

Loading it seeds *Random* with 1337, and turns on auto-compaction if
*RUBY_GC_AUTO_COMPACT* is set. If the measured Ruby is not the one on *PATH*, its
folder is put first, and *GEM_HOME* and *GEM_PATH* are cleared.

Figures are those of the process that calls *run_benchmark*. A pause belongs to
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
	*--format* suggests (*.txt*, *.md*, *.csv*, *.html*), the table goes there
	instead.

*--rounds* _N_
	10 by default.

*--budget* _TIME_
	As many rounds as fit, judged by the longest so far; at least one. Choose it up
	front: stopping once a result looks good makes its p-value wrong.

*--warmup* _N_
	Unmeasured iterations of each process; 15 by default.

*--bench* _N_
	Measured iterations of each process. By default at least 10, and up to 1000 to
	fill a second. Raise it if the table says *too few GCs*.

*--serial*
	One process after the other, for programs that cannot be alive twice. The
	intervals are wider.

*--cpu* _N_, *--no-pin*
	Which core CRuby gets, or all of them.

*--no-gc*
	No GC hooks, which slow allocation before Ruby 3.3.

*--seed* _N_
	Repeat the order of an earlier run.

*--timeout* _TIME_
	For a start-up, an iteration or a whole process; 10m by default.

# EXIT STATUS

1 if a benchmark or *--fail-if-worse* failed. After Ctrl-C it prints the complete
rounds and exits with 130.

# EXAMPLE

```
pausewatch bench -e 'base::ruby' -e 'new::/opt/patched/bin/ruby' \\
    --metric time,mark_per_minor --format markdown benchmarks/railsbench
```

# SEE ALSO

*pausewatch*(1), *pausewatch-compare*(1)
