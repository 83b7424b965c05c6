pausewatch-compare(1)

# NAME

pausewatch-compare - compare saved results, recordings or logs

# SYNOPSIS

*pausewatch compare* [_OPTION_...] [_FILE_...]++
*pausewatch compare* [_OPTION_...] _FILE_... *--vs* _FILE_...

# DESCRIPTION

Prints each side against the baseline, from:

- files that *pausewatch-bench*(1) saved; *pausewatch-bench.json* by default.
  Several are pooled by the names of their sides and benchmarks.
- ruby-bench's JSON. Each file is one round. Each count of Ractors is a benchmark
  of its own; these share a process, so they get no geometric mean.
- recordings and logs. Each file is a side, or with *--vs* a sample of its set.
  The processes of a recording count as one sample; each run in a log is one.

Only a fresh process is an independent sample. With one a side there are ratios,
but no intervals or verdicts.

Make the files of two sets alternately: old, new, old, new. If one set comes
before the other, a change in the machine's speed passes for a change in the
program, which the intervals do not allow for.

# OPTIONS

*-f*, *--format* _FORMAT_
	*text*, *markdown*, *json*, *csv*, or *html*: one page with charts, which
	needs no network. *ruby-bench* gives the raw values as that tool's JSON; see
	RUBY-BENCH'S JSON.

*--details*
	In text and Markdown: a table of every metric for each benchmark and side,
	instead of one for all, and each side's heap utilisation at the end.

*-o*, *--output* _FILE_
	Write there instead of to standard output.

*--metric* _NAMES_
	Show and test only these, separated by commas. Fewer tests give sharper
	verdicts; choose them before you look.

*--clock* *wall*|*cpu*
	The clock of the times. On *cpu*, an iteration is the process's CPU time and GC
	the collecting thread's. Recordings and logs give *time* and *longest_pause* on
	the wall clock only. So does a JVM for its pauses, since it counts their CPU time
	in steps of 10 ms.

*--fail-if-worse* _METRIC_:_PERCENT_
	Exit with 1 if a whole 95% interval of this metric is more than _PERCENT_ worse,
	or if it has no interval at all. May be repeated.

# METRICS

Lower is better for each. A metric that a side cannot measure is left out, and one
without a sample is *n/a*.

*time*, *time_without_gc*
	Of an iteration.

*mark_per_minor*, *mark_per_major*, *sweep_per_minor*, *sweep_per_major*
	Of one collection. These show a change that a major collection landing in
	another iteration would drown.

*mark_per_collection*, *sweep_per_collection*
	Over minor and major together. Shown where the kinds are not timed separately, as
	in ruby-bench's files, or if asked for.

*mark_per_iteration*, *sweep_per_iteration*, *longest_pause*
	The last is each iteration's longest, averaged.

*pause_per_minor*, *pause_per_major*, *pause_per_iteration*
	Shown where marking and sweeping are not known, or if asked for.

*collections_per_iteration*, *majors_per_iteration*, *allocations*, *peak_rss*
	Allocations are objects.

*marked_per_minor*, *marked_per_major*, *promoted_per_minor*, *remembered_per_minor*
	The objects that one collection marked, made old, or scanned again because they
	have no write barrier. Ruby only, and shown if asked for.

*minor_mark_per_object*, *major_mark_per_object*
	The time of marking, in nanoseconds for each object marked. Also shown if asked
	for. With the counts above, it tells less work from faster work.

*allocated_bytes*
	In CRuby's iterations, the slots of new objects plus every byte that the process
	asked of *malloc*(3); for *realloc*, what the block grew by. That includes what a
	JIT takes if it still compiles after warm-up. It is unknown on Ruby 3.2, for a
	whole process, with *--no-gc*, and where an allocator is linked into Ruby itself.
	Counting slows code that calls *malloc* often, so *bench* does it only if *--metric*
	or *--fail-if-worse* names this metric, or with *--allocations*.

	On GHC and in JRuby's iterations, the runtime's own count. For a whole JVM, what
	its heap grew by between pauses, from sizes that are logged in megabytes. That
	needs Serial, Parallel or G1, and a log from the JVM's start to its exit.

*copied_bytes*, *max_residency*
	GHC's bytes copied during GC, and its most live bytes after a major collection.

*request_p50*, *request_p99*, *peak_pss*
	Of a server under *bench --load*; see SERVERS in *pausewatch-bench*(1).

# ONE TABLE FOR MANY

With several benchmarks, or more than two sides, text and Markdown have one table,
with a row for each benchmark and candidate. It shows both times, and then changes
from the baseline in percent, so below 0 is better: time with its 95% interval, and
for each iteration marking, sweeping or pauses, objects and bytes; then residency
and peak RSS. With *--metric*, the columns are those metrics.

A star marks a change that has the verdict *better* or *worse*, and a question mark
one with too few GCs (see below). A cell is empty if it is unknown, or 0 on both
sides. Verdicts on metrics that have no column are listed under the table.

Text and Markdown write *~* for a home folder, so that they can be pasted.

# READING THE TABLE

This is the table of a single comparison, and of *--details*.

Each process gives one value, the mean of its measured iterations or collections,
and a side's column is the mean of those.

*ratio*, *95% interval*
	Baseline / candidate, so above 1 is better: the geometric mean of the rounds'
	ratios, with a t interval on their logarithms. It can differ a little from the
	ratio of the two columns. Sets without rounds in common get Welch's interval.

*p*, *verdict*
	The p-value after Holm's correction for all tests in the table, and *better* or
	*worse* if it is under 0.05. So identical sides get any verdict at all in at
	most 1 table of 20. The interval is not corrected; a star marks a row where it
	excludes 1 and the verdict is still *inconclusive*.

*hides*, *rounds*
	For an inconclusive row: the largest change that the interval allows, and about
	how many rounds would show a change of the size seen, or of 1% if that is more,
	4 times in 5.

*geometric mean*
	Over all benchmarks, for each metric that every one of them has a ratio for.

A round in which either side has no sample is left out of that row. If a value is
0, there is no logarithm, and the row takes the ratio of the means with Fieller's
interval. If the candidate's values are all 0, there is no ratio.

A warning says where wall time is 1.5 times CPU time or more, which means that the
machine was busy or that the benchmark waits.

Another says where the later half of the iterations is more than 2% slower or
faster than the earlier half (p < 0.01 over the rounds), or 25% in every round.

## Exact repeats

If every round gives the same ratio, as counts often do, a t-test is undefined, so
a sign test is used. Until there are enough rounds for that test, the verdict
reads *exact repeat*, and *rounds* says how many it takes.

## Too few GCs

Collections come in a rhythm that is the same in every process. A side can seem to
save a collection that it only puts off until after the last iteration, and more
rounds do not change that. So a row reads *too few GCs*, and has no verdict, if:

- it is a GC figure of an iteration, and the measured iterations of a side hold
  fewer than 3 collections a process; or
- the difference could be due to a kind of collection, minor or major, of which a
  side has fewer than 3; or
- the difference could be due to one collection more or less.

Measure more iterations with *--bench*. The cost of one collection, *time_without_gc*
and whole processes are not affected.

# THE COLLECTOR'S FUNCTIONS

After *bench --native*, a second table divides the marking and sweeping of minor
and major collections among the collector's C functions. Each figure is the user CPU
time in the function itself, in milliseconds for each collection that began in a
measured iteration. *change* is the candidate's less the baseline's, so the changes of
the functions add up to that of *all functions*. Its interval is a t interval over
the rounds.

A function is tested if it has 1% of its part, and 20 ms over both sides and all rounds.
A verdict allows for the number of functions tested, by Holm's method. These tests do
not count against those of the metrics, and *--metric*, *--clock* and *--fail-if-worse*
do not apply to them. CSV leaves them out.

The table has every function with a verdict. For one benchmark on two sides it also has
the three largest changes of each part. *--details* and the page have all.

Without debug information, an inlined function counts as its caller. If a patch changes
what the compiler inlines, time then moves between names although nothing got slower.

In JSON, each of *collector_functions* has *benchmark*, *baseline*, *candidate*, *part*,
*name* (*null* for all functions), *rounds*, *baseline_mean*, *candidate_mean*, *change*,
*low*, *high*, *p_adjusted* and *verdict*. With one side it has *side*, *mean* and *margin*.

## Lines behind a difference in allocations

After *bench --allocations*, a table follows for each side whose objects or bytes
differ from the baseline's by more than 0.1%. It names up to 5 lines, each of which
makes at least 5% of that difference and has itself changed (p < 0.01 over the
sampled rounds). More iterations give more samples, and so show smaller changes.

Lines of two sides are matched by their file's name, their method and their text.
So code may move, or lie in another checkout. An edited line shows as one that went
and one that came.

# JSON

```
{"format": 1, "comparisons": [{"benchmark", "baseline", "candidate",
  "metric", "unit", "ratio", "low", "high", "p", "p_adjusted", "verdict",
  "baseline_mean", "candidate_mean", "rounds", "could_hide", "rounds_needed",
  "remark"}],
 "allocation_changes": [{"benchmark", "baseline", "candidate", "of",
  "baseline_mean", "candidate_mean",
  "lines": [{"file", "line", "method", "baseline_mean", "candidate_mean",
   "margin"}]}],
 "geometric_means", "measurements", "heap_pools", "sides", "failures", "notes"}
```

*verdict* is *null* where no test is possible, and *ratio* or *high* where it is
infinite. *remark* is "too few collections" (with no verdict), "repeated exactly" or
*null*. A single side fills *measurements* instead of *comparisons*.

# RUBY-BENCH'S JSON

*--format ruby-bench* writes what *run_benchmarks.rb* saves, for the scripts in
ruby-bench's _misc/_. That format has one process for each side and benchmark, so
it cannot give verdicts: keep the file that *bench* saved too.

- *bench*, *rss_samples* and the *gc\_\*\_bench* arrays join the measured iterations
  of all rounds. Marking and sweeping are CPU time.
- *rss* and *maxrss* are means over the rounds.
- *warmup*, and *yjit_stats* or *zjit_stats* if that JIT was on, are from the first
  round. Run Ruby with *--yjit-stats* or *--zjit-stats* for all counters.
- A Ractor benchmark has *bench_by_ractors* and *gc_by_ractors*. Its other keys are
  those of the last count.

# EXAMPLE

```
pausewatch compare old1.pause old2.pause old3.pause \\
    --vs new1.pause new2.pause new3.pause --fail-if-worse mark_per_major:5
```

# SEE ALSO

*pausewatch*(1), *pausewatch-bench*(1)
