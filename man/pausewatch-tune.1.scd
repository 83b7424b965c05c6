pausewatch-tune(1)

# NAME

pausewatch-tune - find GC settings that are proved to help

# SYNOPSIS

*pausewatch tune* [_OPTION_...] [*-e* _COMMAND_] _BENCHMARK_++
*pausewatch tune* [_OPTION_...] *-e* _COMMAND_ [*--load* _COMMAND_]

# DESCRIPTION

Runs a program on CRuby, the JVM (also JRuby) or GHC with several GC settings, and
recommends the best only if fresh measurements prove that it helps. It takes one
side and at most one benchmark, as *pausewatch-bench*(1) describes them: a script
that calls *run_benchmark*, a whole program, or a server with *--load*.

There are three steps.

*The baseline*
	One process runs as it is. It shows what causes the collections and how large
	the heap is. If pauses take less than 1% of the time, or less than 20 ms of a
	whole program, *tune* stops here.

*The search*
	Settings are added one idea at a time, beginning with the costliest cause. An
	idea is kept only if it gains 5% (2% for *--goal time*), and a size only if it
	also saves collections. With the time that is left, sizes are moved towards the
	memory limit, and settings that are no longer needed are taken out. A candidate
	gets one process, or up to five if the budget allows.

*The proof*
	The best candidate and the baseline take turns in at least 3 fresh rounds. The
	settings are recommended if the goal's verdict is *better*, by the rules of
	*pausewatch-compare*(1), and the mean memory is within the limit.

One rule is *tune*'s own, since a good setting makes major collections rare. If the
baseline has 3 or more and the candidate fewer, the gain must still hold with one
minor and one major collection taken from the baseline and added to the candidate.
The result then also gives the gain in that worst case. A major that the candidate
never ran is taken to cost the baseline's, plus whatever its minors cost more.

Quote the figures of the proof. Those of the search are noisy, and the best of
several noisy figures looks better than it is.

A candidate that fails is listed, and the search goes on. One that takes over four
times as long as expected is killed. After Ctrl-C, *tune* prints what it has.

# WHAT IT TRIES

*CRuby*
	The initial size of the heap, or else its share of free slots; the limits on
	malloc and on old objects; jemalloc, if it is installed; and
	*MALLOC_ARENA_MAX*, if several threads collect. Each is an environment
	variable, named as that version of Ruby needs it.

*The JVM*
	The size of the young generation and of the heap; the region size, metaspace
	and *System.gc()* where they cause collections; and the Parallel collector, or
	ZGC for *--goal p99*. They are passed in *\_JAVA_OPTIONS*, which overrides the
	command's own options. A heap limit is never lowered.

*GHC*
	*-A*, *-F* and, if it collects in parallel, *-qg*. The command must be the
	program itself, linked with *-rtsopts*.

# OPTIONS

*-e*, *--side* [_NAME_::]_COMMAND_
	What to tune; *ruby* if none is given.

*--goal* *pause*|*time*|*p99*
	Lower the sum of the GC pauses (the default), the whole time, or the 99th
	percentile of a server's requests.

*--max-memory* _PERCENT_
	How much higher the peak RSS may be; 25 by default. For a server it is the PSS
	of all its processes.

*--budget* _TIME_
	The longest that *tune* may take; 10m by default. It needs time for at least
	nine processes, and stops sooner when it has nothing left to try.

*--load* _COMMAND_
	The command is a server. See SERVERS in *pausewatch-bench*(1).

*-f*, *--format* _FORMAT_
	*text*, *markdown*, *json*, *csv* (the candidates), or *html*, which adds a
	chart of gain against memory.

*-o*, *--output* _FILE_
	Write there instead of to standard output.

*--rounds* _N_
	The most rounds of the proof; 20 by default. Fewer also give each candidate of
	the search fewer processes.

*--warmup* _N_
	Unmeasured iterations of each process. By default 15, or 2 for a server; as few
	as 3 if they would take too much of the budget.

*--bench* _N_
	Measured iterations of each process. By default, enough for the baseline to
	have 60 collections with 8 majors, as far as the budget allows. If it does not,
	and majors are rare, the proof measures as many more as fit in 4 rounds. A note
	says so if they still hold fewer than 3 majors.

*--clock* *wall*|*cpu*
	By default *cpu*, which other load on the machine disturbs far less. It is
	*wall* for a JVM, and where pauses used more CPU time than wall time. Requests
	are always timed on the wall clock.

*--serial*, *--cpu* _N_, *--no-pin*, *--seed* _N_, *--timeout* _TIME_
	As for *bench*.

# THE TABLE OF CANDIDATES

*gain* is the baseline's figure divided by the candidate's, and *memory* is how much
more it took. The chosen one need not be the first: a size must also save collections,
since counts are steadier than times. *GCs* and *majors* count the measured iterations of one process. A
remark says why a candidate was passed over:

*memory*
	It took more than is allowed, or came too close to that to pass the proof.
	If the budget has room for fewer than ten candidates, a benchmark that passes the
	limit during its warm-up ends there, and has no gain.

*too few GCs*
	It collected so rarely that its gain could be due to collections that it only
	put off until after the last iteration. Raise *--bench* and *--budget*.

*failed*
	It crashed or hung. A note gives the reason.

# JSON

*format*
	1.

*settings*
	The recommended settings, as *{"NAME": "VALUE"}*. It is empty if nothing was
	proved, and *reason* then says why. Sizes are in bytes, and a switch is 1 or 0.

*settings_text*, *command*
	The same as one would type them, and the whole command as it was measured.

*comparisons*
	The proof, in the rows of *pausewatch-compare*(1). It is empty if none ran.

*worst_case_gain*
	The goal's ratio after the allowance for rare majors; null if none was made.

*candidates*
	Best first, each with *settings*, *outcome* (*measured*, *over_memory*,
	*too_few_collections* or *failed*), *chosen*, *processes*, *value_ms*, *gain*,
	*memory_bytes*, *memory_growth*, *collections*, *majors* and *failure*.

The other keys are *runtime*, *goal*, *memory_metric*, *max_memory_growth*, *clock*,
*warmup*, *iterations*, *proof_iterations*, *pause_share* and *notes*.

# EXIT STATUS

0 whether or not anything is recommended, 1 if the baseline could not be measured,
and 130 after Ctrl-C.

# EXAMPLE

This Haskell program builds a large map:

```
$ pausewatch tune --rounds 6 -e ./program
...
Proved in 6 fresh rounds: 2.40 times less pause time (95% interval 2.12 to 2.71), for 20.1% more
peak RSS.
...
Give these after +RTS, in GHCRTS, or to GHC's -with-rtsopts:

    -A11m -F3
```

So it should be run as *./program +RTS -A11m -F3*.

A Rails server, for the latency of its requests:

```
pausewatch tune --goal p99 -e 'puma -w 2 -b tcp://127.0.0.1:$PORT' --load 'ab -n 200 -c 4 http://127.0.0.1:$PORT/'
```

# SEE ALSO

*pausewatch*(1), *pausewatch-bench*(1), *pausewatch-compare*(1)
